"""Many matches: scheduled from a file, played by worker processes, stored as they end, and summed up."""
