"""Local servers, and matches on them."""
