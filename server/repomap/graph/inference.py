"""Ask jedi what Python names mean, in a child process that is killed when its time is up."""

import contextlib
import json
import os
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from repomap.base.cancellation import on_cancel
from repomap.base.folders import make_private
from repomap.base.processes import start_python
from repomap.index.outline import rules_for
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Link
from repomap.languages.workspace import folders_above
from repomap.resolve.current import graph_of, symbol_at
from repomap.resolve.edges import KINDS, Confidence, Edge, Position
from repomap.resolve.nodes import Node, name_of_node, path_of, unknown_hub
from repomap.resolve.stages.imports import IMPORTS

Answer = frozenset[tuple[str, str]]  # paths and qualified names; a path outside the workspace is ""

DEFAULT_SECONDS = 5
MAX_SECONDS = 600
_START_SECONDS = 30.0


class Inference:
    """A jedi process that lives for one answer, so it never holds a stale file. It starts when first needed."""

    def __init__(self, snapshot: Snapshot, root: Path, cache_dir: Path, seconds: float) -> None:
        self._snapshot, self._root, self._cache = snapshot, root, cache_dir / "jedi"
        self._seconds = self._left = seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._was_cut_short = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            with contextlib.suppress(OSError), self._process:
                self._process.kill()

    @property
    def notice(self) -> str:
        if not self._was_cut_short or not self._seconds:
            return ""
        if self._left > 0:
            return "Some Python uses were not checked with jedi, which failed."
        return "Some Python uses were not checked with jedi: the time ran out. Allow more `seconds`."

    def judged(self, node: Node, edges: Sequence[Edge]) -> Sequence[Edge]:
        """Return the edges into a definition, with the uses that jedi confirms or adds and without those it rejects."""
        snapshot, path, name = self._snapshot, path_of(node), name_of_node(node)
        symbol = symbol_at(snapshot, node)
        if not (self._seconds and symbol and rules_for(snapshot, path).has_jedi):
            return edges
        hub = unknown_hub(rules_for(snapshot, path).family, symbol.name)
        named = [edge for edge in edges if edge.target == node and _spells_its_target(edge)]
        asked = {
            (edge.path, at): edge._replace(kind="call")
            for edge in graph_of(snapshot).into([hub])[hub]
            for at in edge.positions()
        }
        asked |= {(edge.path, at): edge for edge in named for at in edge.positions()}
        by_file: dict[tuple[bool, bool, str], list[Position]] = {}
        for (where, at), edge in sorted(asked.items()):  # its time may not reach the last ones
            by_file.setdefault((edge.target == hub, snapshot.files[where].role != "code", where), []).append(at)
        kept = [edge for edge in edges if not (edge.target == node and _spells_its_target(edge))]
        for (*_, where), positions in sorted(by_file.items()):
            for at, answer in zip(positions, self.definitions_of(where, positions), strict=True):
                edge = asked[where, at].at(at)
                if not answer.isdisjoint({(path, name), (f"{path}i", name)}):  # or its stub
                    kind = "call" if edge.kind == "doubtful" else edge.kind
                    kept.append(edge._replace(target=node, kind=kind, confidence=Confidence.CONFIRMED))
                elif edge.target == node and not answer:
                    kept.append(edge)
        return kept

    def has_judged(self, path: str, at: Position) -> bool:
        return bool(self._snapshot.memo(_nothing_known).get((path, at.line, at.column))) and bool(self._seconds)

    def definitions_of(self, path: str, uses: Sequence[Position]) -> list[Answer]:
        """Return the definitions of each use: none where jedi cannot tell, or had no time."""
        snapshot = self._snapshot
        known = snapshot.memo(_nothing_known)
        if not (self._seconds and rules_for(snapshot, path).has_jedi):
            return [frozenset()] * len(uses)
        places = [(use.line, use.column) for use in uses if (path, use.line, use.column) not in known]
        if places and self._left > 0 and self._is_running():
            request = {"path": path, "text": snapshot.text(path), "roots": self._roots(path), "places": places}
            started = time.monotonic()
            for place, found in zip(places, self._exchange(request, len(places), self._left), strict=False):
                known[path, *place] = frozenset((self._relative(file), name) for file, name in found)
            self._left -= time.monotonic() - started
        self._was_cut_short |= any((path, *place) not in known for place in places)
        return [known.get((path, use.line, use.column), frozenset()) for use in uses]

    def _is_running(self) -> bool:
        if self._process is None:
            streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            self._process = start_python("repomap.graph.jedi_child", cwd=make_private(self._cache), **streams)
            buffers = {path: buffer.text if buffer else "" for path, buffer in self._snapshot.buffers.items()}
            setup = {"root": str(self._root), "cache": str(self._cache), "buffers": buffers}
            self._exchange(setup, 1, _START_SECONDS)
        return self._process.poll() is None

    def _exchange(self, request: object, count: int, seconds: float) -> list[list[list[str]]]:
        """Return as many of `count` replies as come within `seconds`."""
        process, replies = self._process, []
        assert process and process.stdin and process.stdout
        watchdog = threading.Timer(seconds, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            with on_cancel(process.kill):
                process.stdin.write(json.dumps(request).encode() + b"\n")
                process.stdin.flush()
                for _ in range(count):
                    replies.append(json.loads(process.stdout.readline()))
        except (OSError, ValueError):
            process.kill()
        finally:
            watchdog.cancel()
        return replies

    def _roots(self, path: str) -> list[str]:
        """Return the import path, as resolved imports show it. The file's own comes first: projects may share names."""
        own = _import_roots(graph_of(self._snapshot).steps.value(IMPORTS, path) or ())
        return list(dict.fromkeys([*own, *self._snapshot.memo(_all_import_roots)]))

    def _relative(self, file: str) -> str:
        inside = f"{self._root}{os.sep}"
        return file[len(inside) :].replace(os.sep, "/") if file.startswith(inside) else ""


def _spells_its_target(edge: Edge) -> bool:
    kind = KINDS[edge.kind]
    return kind.is_reference and bool(kind.length and edge.first.length) and edge.kind not in ("construction", "name")


def _import_roots(links: Sequence[Link]) -> Iterator[str]:
    for link in links:
        if link.target and not link.specifier.startswith("."):
            module = link.specifier.replace(".", "/")
            for folder in folders_above(link.target):
                if link.target[len(folder) :].lstrip("/").startswith((f"{module}/", f"{module}.")):
                    yield folder
                    break


def _all_import_roots(snapshot: Snapshot) -> list[str]:
    by_file = graph_of(snapshot).steps.values(IMPORTS)
    links = [link for path in by_file if rules_for(snapshot, path).has_jedi for link in by_file[path]]
    return sorted({"", *_import_roots(links)})


def _nothing_known(snapshot: Snapshot) -> dict[tuple[str, int, int], Answer]:
    return {}
