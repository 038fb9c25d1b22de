"""Matching our files to those of a server: which of our copies of a map it has loaded, and what we lack."""
