"""What the recordings of all games share: their files, their clients and their summary."""
