"""Demos and captures of Quake III, read through the decoder and the observer that live play uses."""
