"""A long game in lockstep while maps rotate."""
