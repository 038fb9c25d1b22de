"""What the client costs in time and memory, beside its peers. It reads /proc, so it runs on Linux."""
