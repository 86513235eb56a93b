"""The command line."""

from repomap.cli.entry import main

__all__ = ["main"]
