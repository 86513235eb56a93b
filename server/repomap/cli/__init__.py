"""The command line."""

from collections.abc import Sequence

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    try:
        from repomap.cli.entry import run_command  # here, so that Ctrl-C during the imports is as quiet as later

        return run_command(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
