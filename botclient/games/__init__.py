"""Game adapters: each turns one game's wire into a `World`, and `Controls` back into its wire."""
