"""`fill` for many game hours on a bad network."""
