"""Entry points as the map, the outline and a slice of context show them."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repomap.frameworks.model import Defined, Route
from repomap.graph.entries import ENTRY_KINDS
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.resolve.current import entry_points, route_table
from repomap.resolve.stages.entries import handler_of

_FIXED_STEP = re.compile(r"[\w.…-]+")
_PLAIN_STEP = re.compile(r"api|rest|v?\d+|…")
_TOOLING = re.compile(r"(?:^|/)(?:\.[^/]+|scripts?|tools?|hack|ci|dev|contrib|build|xtask|testing)/")


class Start(NamedTuple):
    kind: str
    name: str
    handler: Defined
    route: Route | None = None


@per_snapshot
def starts_by_file(snapshot: Snapshot) -> Mapping[str, Sequence[Start]]:
    """Return the entry points by the file of their handler, without those of examples."""
    starts = [Start("route", route.label, handler_of(route), route) for route in route_table(snapshot).routes]
    starts += [Start(each.kind, each.name, each.handler) for each in entry_points(snapshot)]
    by_file: dict[str, list[Start]] = {}
    for start in sorted(starts, key=lambda start: ENTRY_KINDS.index(start.kind)):
        if snapshot.files[start.handler.path].role in ("code", "config"):
            by_file.setdefault(start.handler.path, []).append(start)
    return dict(sorted(by_file.items()))


@per_snapshot
def product_starts(snapshot: Snapshot) -> Mapping[str, Sequence[Start]]:
    """Return those in the product's own code, and not in what builds or checks it."""
    starts = starts_by_file(snapshot)
    return {path: starts[path] for path in starts if snapshot.files[path].role == "code" and not _TOOLING.search(path)}


def path_prefixes(routes: Sequence[Route]) -> list[str]:
    """Return the starts of some routes' paths, each up to its first telling step. The commonest come first."""
    paths = [list(itertools.takewhile(_FIXED_STEP.fullmatch, route.url.strip("/").split("/"))) for route in routes]
    prefixes: Counter[str] = Counter()
    for steps in paths:
        plain = sum(1 for _ in itertools.takewhile(_PLAIN_STEP.fullmatch, steps))
        prefixes["/" + "/".join(steps[: plain + 1])] += 1
    return sorted(prefixes, key=lambda prefix: (-prefixes[prefix], prefix))
