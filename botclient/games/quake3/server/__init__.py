"""A dedicated server of our own: getting it, running it, gating it and reading its log."""
