"""A file's definitions as lines, the most important first."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repomap.context.bindings import is_local
from repomap.context.documents import innermost
from repomap.context.packing import Line
from repomap.context.wording import clipped, one_line
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol

NARROW = 90  # characters of a signature, among those of many files
WIDE = 170
_TAIL_CHARS = 40
_VALUE_CHARS = 60
_KIND_WEIGHTS = {"type": 0.6, "macro": 0.6, "constant": 0.3, "variable": 0.3, "property": 0.3, "method": 0.8}
_VALUES = ("constant", "variable", "property")
FRAMES = ("impl", "module")  # shown only around their members
_HIDDEN = re.compile(r"\b(?:private|fileprivate|defp|defmacrop)\b|^local ")
_LABEL = re.compile(r"\s*(private|protected|public):?\s*")
_SCRIPTS = ("javascript", "typescript", "tsx")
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
    """`demand` says how much other files use the symbol at each position."""
    symbols, most = snapshot.symbols(path), max(demand.values(), default=0) or 1
    has_exports = any(symbol.signature.startswith("export") for symbol in symbols)
    hidden = _labelled_private(snapshot, path, symbols)
    entries: dict[int, Signature] = {}
    depths: dict[int, int] = {-1: -1}
    for at, symbol in enumerate(symbols):
        parent = entries.get(symbol.parent)
        if is_local(symbol, symbols) or (symbol.parent >= 0 and (not parent or parent.symbol.kind == "property")):
            continue
        depths[at] = depths[symbol.parent] + 1
        text = f"{symbol.name_line} {'  ' * depths[at]}{_shortened(symbol, width)}"
        line = Line((*place, at), text, (parent.line,) if parent else needs)
        is_public = _is_offered(symbol, symbols, snapshot.files[path].language, has_exports)
        is_public &= parent is None or (parent.is_public and at not in hidden)
        weight = _weight(symbol, is_public) * (0.4 + math.sqrt(demand.get(at, 0) / most))
        entries[at] = Signature(symbol, line, is_public, round(weight, 6))
    distinct: dict[str, Signature] = {}  # of overloads, the weightiest stands for all
    for entry in sorted(entries.values(), key=lambda entry: -entry.weight):
        if entry.symbol.kind not in FRAMES:
            distinct.setdefault(entry.symbol.qualified_name, entry)
    return list(distinct.values())


def _shortened(symbol: Symbol, width: int) -> str:
    """A long signature loses its last parameters, and keeps what it returns."""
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


def _labelled_private(snapshot: Snapshot, path: str, symbols: Sequence[Symbol]) -> set[int]:
    """The positions of the members below a `private` or `private:` that stands on its own line."""
    hidden: set[int] = set()
    for number, line in enumerate(snapshot.lines(path) if snapshot.files[path].language in ("ruby", "cpp") else (), 1):
        if (label := _LABEL.fullmatch(line)) and (owner := innermost(symbols, number)):
            position = symbols.index(owner)
            below = {at for at, s in enumerate(symbols) if s.parent == position and s.start_line > number}
            hidden = hidden | below if label[1] == "private" else hidden - below
    return hidden


def _is_offered(symbol: Symbol, symbols: Sequence[Symbol], language: str, has_exports: bool) -> bool:
    name, modifiers = symbol.name, symbol.signature.partition(symbol.name)[0]
    if symbol.kind in FRAMES:
        return True
    if name.startswith(("_", "#")) and symbol.kind != "section":
        return name.endswith("__") and symbol.parent >= 0
    if language == "go":
        return name[0].isupper()
    if language == "rust":
        parent = symbols[symbol.parent] if symbol.parent >= 0 else None
        is_of_trait = parent is not None and (parent.kind == "interface" or " for " in parent.signature)
        return modifiers.startswith("pub") or is_of_trait or symbol.kind == "macro"
    if language in ("java", "csharp") and (symbol.parent < 0 or symbols[symbol.parent].kind != "interface"):
        return "public" in modifiers or "protected" in modifiers
    if language == "c":
        return not modifiers.startswith("static")
    if language in _SCRIPTS and symbol.parent < 0 and has_exports:
        return modifiers.startswith("export")
    return not _HIDDEN.search(modifiers)
