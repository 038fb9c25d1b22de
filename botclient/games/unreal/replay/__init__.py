"""Transcripts and captures of GameBots, read through the observer that live play uses."""
