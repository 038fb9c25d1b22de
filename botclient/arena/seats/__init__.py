"""The kinds of player in a match, one in each file."""
