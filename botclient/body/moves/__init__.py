"""The moves of a trip, one to a file.

To add a way of travelling: give it a `Way`, have the graph's builder make links of it, write a `Move`, and enter it in
`table.MOVES`. The moves that belong to no link (approach, door, escape, fall, finish and unstick) are called by
the follower itself.
"""
