"""Weapon selection: a baseline, two learners, and what they share."""
