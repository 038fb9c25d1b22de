"""Wayfinders: deciding where to go. The body finds the way there."""
