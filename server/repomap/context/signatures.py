"""A file's definitions as lines, the most important first."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from repomap.context.packing import Line
from repomap.context.wording import clipped, one_line
from repomap.index.outline import rules_for
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol
from repomap.languages.visibility import is_local, public_flags

NARROW = 90  # characters of a signature, among those of many files
WIDE = 170
_TAIL_CHARS = 40
_VALUE_CHARS = 60
_KIND_WEIGHTS = {"type": 0.6, "macro": 0.6, "constant": 0.3, "variable": 0.3, "property": 0.3, "method": 0.8}
_VALUES = ("constant", "variable", "property")
FRAMES = ("impl", "module")  # shown only around their members
_INNER_SPACE = re.compile(r"(?<=[(\[<]) |,? (?=[)\]])")


class Signature(NamedTuple):
    symbol: Symbol
    line: Line
    is_public: bool
    weight: float


def signatures_of(
    snapshot: Snapshot,
    path: str,
    demand: Mapping[int, float],
    place: tuple[int, ...],
    needs: tuple[Line, ...],
    width: int = NARROW,
) -> list[Signature]:
    """Return a file's signatures, the weightiest first.

    `demand` says how much other files use the symbol at each position.
    """
    symbols, most = snapshot.symbols(path), max(demand.values(), default=0) or 1
    rules = rules_for(snapshot, path)
    public = public_flags(symbols, snapshot.lines(path) if rules.visibility_labels else (), rules)
    entries: dict[int, Signature] = {}
    depths: dict[int, int] = {-1: -1}
    for at, symbol in enumerate(symbols):
        parent = entries.get(symbol.parent)
        if is_local(symbol, symbols) or (symbol.parent >= 0 and (not parent or parent.symbol.kind == "property")):
            continue
        depths[at] = depths[symbol.parent] + 1
        text = f"{symbol.name_line} {'  ' * depths[at]}{_shortened(symbol, width)}"
        line = Line((*place, at), text, (parent.line,) if parent else needs)
        is_public = public[at]
        weight = _weight(symbol, is_public) * (0.4 + math.sqrt(demand.get(at, 0) / most))
        entries[at] = Signature(symbol, line, is_public, round(weight, 6))
    distinct: dict[str, Signature] = {}  # of overloads, the weightiest stands for all
    for entry in sorted(entries.values(), key=lambda entry: -entry.weight):
        if entry.symbol.kind not in FRAMES:
            distinct.setdefault(entry.symbol.qualified_name, entry)
    return list(distinct.values())


def _shortened(symbol: Symbol, width: int) -> str:
    """Return a signature that fits: a long one loses its last parameters, and keeps what it returns."""
    text = _INNER_SPACE.sub("", symbol.signature or symbol.name).replace("…", "...")
    name_end = text.find(symbol.name) + len(symbol.name)
    limit = max(_VALUE_CHARS if symbol.kind in _VALUES else width, name_end + 10)
    if len(text) <= limit or symbol.kind in _VALUES or (opening := text.find("(", name_end, limit)) < 0:
        return clipped(text, limit)
    depth, cuts, tail = 0, [opening + 1], ")"
    for at in range(opening, len(text)):
        depth += (text[at] in "([{<") - (text[at] in ")]}>" and text[at - 1] not in "-=")
        if not depth:
            tail = clipped(text[at:], _TAIL_CHARS)
            break
        cuts += [at + 2] if depth == 1 and text[at] == "," else []
    first = cuts[1] if len(cuts) > 1 and cuts[1] <= limit else cuts[0]
    cut = max(first, *(cut * (cut + len(tail) <= limit) for cut in cuts))
    return one_line(f"{text[:cut]}{'' if text[cut:].startswith(')') else '...'}{tail}")


def _weight(symbol: Symbol, is_public: bool) -> float:
    size = min(symbol.end_line - symbol.lead_line + 1, 300)
    weight: float = _KIND_WEIGHTS.get(symbol.kind, 1) * size**0.3
    return weight * (1 if is_public else 0.2) * (0.5 if symbol.name.startswith("__") else 1)
