"""Playing for objectives. The planner deals out roles, and a play for each kind of objective makes plans of them."""
