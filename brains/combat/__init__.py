"""Fighters: moving and aiming when enemies are about."""
