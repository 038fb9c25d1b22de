"""The body: turns an `Intent` into steering and aim, within a character's limits."""
