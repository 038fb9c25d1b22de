"""Running an outside program: its command line, its process and what it prints."""
