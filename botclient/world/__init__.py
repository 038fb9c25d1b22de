"""The world as a player knows it, what a brain is, and what it may ask for: plain typed data."""
