"""The nav graph, and routes over it. It knows no game and no map format."""
