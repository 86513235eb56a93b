"""The commands about the graph."""

from repomap.cli.commands import Commands


def register(commands: Commands) -> None:
    pass
