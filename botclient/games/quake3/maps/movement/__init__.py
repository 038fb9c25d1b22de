"""The model of player movement, as kernels. `command.next_command` is its one step."""
