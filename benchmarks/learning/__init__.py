"""Whether learning wins matches: `python -m benchmarks.learning`."""
