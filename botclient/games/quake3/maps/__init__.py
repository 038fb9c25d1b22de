"""Map geometry, player movement, and exploring a map into a nav graph. Some modules load numba."""
