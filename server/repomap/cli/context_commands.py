"""The commands about the context."""

from repomap.cli.commands import Commands


def register(commands: Commands) -> None:
    pass
