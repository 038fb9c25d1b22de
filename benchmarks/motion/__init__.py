"""How a bot moves and looks, beside people."""
