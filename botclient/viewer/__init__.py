"""The live page and the report. Only `server` needs aiohttp."""
