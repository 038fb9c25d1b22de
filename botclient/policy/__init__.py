"""Observations and actions as arrays. An environment's agent and a policy that plays as a bot use the same code."""
