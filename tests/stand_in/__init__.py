"""A stand-in for a GameBots server, written from the mod's source. It shares no code with the client.

It shows that the client agrees with our reading of that source, and says nothing about the real engine's physics.
"""
