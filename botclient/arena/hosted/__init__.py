"""A match whose bots join from other processes or containers, as docker-compose.yml runs it."""
