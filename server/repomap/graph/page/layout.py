"""Graphviz runs in a child process: it keeps global state, and a fault in it would end the server."""

import subprocess
import sys
from pathlib import Path

from repomap.base.errors import RepoMapError
from repomap.base.processes import start_python

_PATIENCE_SECONDS = 60


def svg_of(dot: str) -> bytes:
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with start_python("repomap.graph.page.layout_worker", cwd=Path(sys.prefix), **pipes) as child:
        try:
            svg, complaints = child.communicate(dot.encode(), _PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            raise RepoMapError(f"Graphviz took over {_PATIENCE_SECONDS} seconds. Try a smaller depth.") from None
    if child.returncode:
        cause = complaints.decode(errors="replace").strip().rpartition("\n")[2] or f"status {child.returncode}"
        raise RepoMapError(f"Graphviz could not lay the diagram out: {cause}")
    return svg
