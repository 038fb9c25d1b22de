"""Unreal Tournament through GameBots: messages to a World, and controls to commands."""
