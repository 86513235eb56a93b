"""Narrow a changed file down to the definitions that changed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from repomap.graph.names.definitions import CALLABLE_KINDS
from repomap.graph.names.scopes import IDENTIFIER, statement_at
from repomap.languages.model import Symbol

_IMPORT = re.compile(r"\s*(?:(?:import|use|using)\b|from\s+\S+\s+import\b)")
_IMPORT_SOURCE = re.compile(r"""["'][^"']+["']|(?<=from )[\w.]+|(?:\w+(?:::|\.))+""")
_COMMENT = re.compile(r"\s*(?:$|//|/\*|\*(?:\s|/|$)|#(?:\s|$)|--\s)")


class Version(NamedTuple):
    lines: Sequence[str]
    symbols: Sequence[Symbol]


class _Pieces(NamedTuple):
    definitions: dict[str, list[str]]  # each one's own lines, without those of its members
    imports: set[tuple[str, str]]  # each imported word, with where it comes from
    rest: list[str]


def changed_names(old: Version, new: Version) -> set[str] | None:
    """Qualified names, also of removed definitions. None if the change cannot be pinned on definitions."""
    before, after = _pieces(old), _pieces(new)
    if before.rest != after.rest:
        return None
    names = {*before.definitions, *after.definitions}
    changed = {name for name in names if before.definitions.get(name) != after.definitions.get(name)}
    words = {word for _, word in before.imports ^ after.imports}
    used = set()
    for pieces in (before, after):
        for name, lines in pieces.definitions.items():
            if found := words and words.intersection(IDENTIFIER.findall("\n".join(lines))):
                changed.add(name)
                used |= found
    # An import that no definition uses is there for other files, or for its effects.
    return changed if changed and words == used else None


def _pieces(version: Version) -> _Pieces:
    lines, symbols = version
    owners = [""] * len(lines)
    is_local: list[bool] = []
    for symbol in symbols:
        parent = symbol.parent
        is_local.append(parent >= 0 and (is_local[parent] or symbols[parent].kind in CALLABLE_KINDS))
        if not is_local[-1] and symbol.kind not in ("module", "section"):
            first, last = symbol.lead_line - 1, min(symbol.end_line, len(lines))
            owners[first:last] = [symbol.qualified_name] * (last - first)

    pieces = _Pieces(defaultdict(list), set(), [])
    at = 0
    while at < len(lines):
        line = lines[at]
        if owners[at]:
            pieces.definitions[owners[at]] += [line.rstrip()] if line.strip() else []
        elif _IMPORT.match(line):
            statement = statement_at(lines, at + 1)
            pieces.imports.update(_imported(statement))
            at += statement.count("\n")
        elif not _COMMENT.match(line):
            pieces.rest.append(line.rstrip())
        at += 1
    return pieces


def _imported(statement: str) -> set[tuple[str, str]]:
    if statement.startswith("import ("):  # Go lists its packages, each known by its last word or its alias
        entries = [line.strip() for line in statement.split("\n")[1:-1] if line.strip()]
        return {(entry, IDENTIFIER.findall(entry)[-(entry[0] == '"')]) for entry in entries if IDENTIFIER.search(entry)}
    source = "".join(_IMPORT_SOURCE.findall(statement))
    words = set(IDENTIFIER.findall(_IMPORT_SOURCE.sub(" ", statement))) - {
        "import",
        "from",
        "use",
        "using",
        "as",
        "type",
    }
    return {(source, word) for word in words or IDENTIFIER.findall(source)[-1:]}
