"""Between a game and a brain: what concerns others arrives late, by the character's reaction."""
