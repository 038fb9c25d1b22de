"""The `botclient` command. Each command imports the heavy layers itself, so that `--help` stays quick."""

from botclient.cli.app import main

__all__ = ["main"]
