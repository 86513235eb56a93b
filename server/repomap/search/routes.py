"""Match a URL path against the routes that handlers declare."""

import re

from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol

ROUTE = re.compile(r"(?:\b(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) +|(?<![^\s\"'`(]))(/[^\s\"'`?,]*)", re.IGNORECASE)
_PARAMETER = re.compile(r"[{<\[:*(]")


def matching_routes(snapshot: Snapshot, text: str) -> list[tuple[str, Symbol]]:
    """Handlers of a path named in `text`: as declared, or with values where the route has parameters."""
    asked = ROUTE.search(text)
    if not asked:
        return []
    method, steps = (asked[1] or "").upper(), _steps(asked[2])
    fits = [
        (fit, path, symbol)
        for path, symbol in snapshot.routes()
        if (fit := max(_fit(method, steps, route) for route in symbol.route.split(", ")))
    ]
    return [(path, symbol) for fit, path, symbol in fits if fit == max(entry[0] for entry in fits)]


def _steps(path: str) -> list[str]:
    return [step for step in path.lower().split("/") if step]


def _fit(method: str, asked: list[str], route: str) -> float:
    """0 if the route does not serve the path. Literal steps and the right method fit better."""
    methods, _, path = route.rpartition(" ")
    declared = _steps(path)
    if len(declared) != len(asked):
        return 0
    fit = 1 + 0.5 * (bool(method) and method in methods)
    for theirs, ours in zip(declared, asked, strict=True):
        is_parameter = bool(_PARAMETER.search(theirs))
        if theirs == ours or (is_parameter and _PARAMETER.search(ours)):
            fit += 1
        elif not is_parameter:
            return 0
    return fit if fit >= 2 or not asked else 0
