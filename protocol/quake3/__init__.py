"""The Quake III protocol, as ioquake3 and OpenArena speak it. Start at `handshake` and `session`."""
