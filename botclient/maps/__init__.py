"""Game files, map geometry, player movement and the nav graph. Import the module that you need: some load numba."""
