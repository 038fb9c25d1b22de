"""Training policies with Stable-Baselines3. Only `botclient train` imports this, as it needs torch."""
