"""`botclient fill`: the service that keeps a server's seats filled, and makes way for people."""
