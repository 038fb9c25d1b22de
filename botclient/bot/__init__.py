"""The asyncio loop that ties a brain and a body to a server."""
