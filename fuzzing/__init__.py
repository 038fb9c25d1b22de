"""Coverage-guided fuzzing of every parser. Run `python -m fuzzing` from the checkout, with atheris installed."""
