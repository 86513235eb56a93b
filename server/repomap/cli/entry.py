"""Parse the command line, run the command, and turn errors into messages and exit statuses."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence

from repomap.base.errors import RepoMapError
from repomap.base.version import __version__
from repomap.cli import (
    cache_commands,
    context_commands,
    describe_command,
    graph_commands,
    index_commands,
    search_commands,
    symbol_commands,
    wiring_commands,
)
from repomap.cli.commands import ERROR, Commands, Invocation
from repomap.cli.terminal import Terminal

_PIPE_CLOSED = 141


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="repomap",
        description="Find where things are handled in a codebase, and how its parts depend on each other.",
        epilog="Exit status: 0 found or fine, 1 not found or a check failed, 2 error.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"repomap {__version__}")
    parser.add_argument("-C", dest="root", metavar="DIR", default=".", help="the workspace (default: this folder)")
    commands = Commands(parser)
    questions = (search_commands, symbol_commands, wiring_commands, graph_commands, context_commands)
    for module in (*questions, describe_command, index_commands, cache_commands):
        module.register(commands)
    return parser


def run_command(argv: Sequence[str] | None) -> int:
    is_output_closed = sys.stdout is None
    terminal = Terminal()
    if is_output_closed:
        terminal.error("standard output is closed. To discard the output, send it to the null device.")
        return ERROR
    arguments = build_parser().parse_args(argv)
    if arguments.verbose:
        import logging

        logging.basicConfig(format="%(message)s")
        logging.getLogger("repomap.phases").setLevel(logging.INFO)
    gc.set_threshold(50_000, 50)  # an answer makes many objects and no cycles; collecting took a fifth of its time
    atexit.register(gc.freeze)  # freeing a large project's tables one by one takes a second
    try:
        with Invocation(arguments, terminal) as invocation:
            status: int = arguments.run(invocation)
        sys.stdout.flush()
    except RepoMapError as error:
        terminal.error(str(error))
        return ERROR
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return _PIPE_CLOSED
    except OSError as error:
        terminal.error(str(error))
        return ERROR
    except Exception:
        import traceback

        # Python's own exit status for this would be 1, which means "not found".
        terminal.error(f"this is a fault in repomap; please report it.\n{traceback.format_exc()}")
        return ERROR
    return status
