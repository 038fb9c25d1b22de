"""The SQLite memory: fights, nav points and learned values, shared among bots, processes and matches."""
