"""Narrow a changed file down to the definitions that changed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from repomap.languages.model import CALLABLE_KINDS, Symbol

_LONGEST_STATEMENT = 400  # lines
_IDENTIFIER = re.compile(r"[\w$]+")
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
    """Return the qualified names that differ, or None if the change cannot be pinned on definitions."""
    before, after = _pieces(old), _pieces(new)
    if before.rest != after.rest:
        return None
    names = {*before.definitions, *after.definitions}
    changed = {name for name in names if before.definitions.get(name) != after.definitions.get(name)}
    words = {word for _, word in before.imports ^ after.imports}
    used = set()
    for pieces in (before, after):
        for name, lines in pieces.definitions.items():
            if found := words and words.intersection(_IDENTIFIER.findall("\n".join(lines))):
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
            statement = _statement_at(lines, at + 1)
            pieces.imports.update(_imported(statement))
            at += statement.count("\n")
        elif not _COMMENT.match(line):
            pieces.rest.append(line.rstrip())
        at += 1
    return pieces


def _statement_at(lines: Sequence[str], line: int) -> str:
    """Return the text from `line` to the one that closes its brackets."""
    parts, depth = [], 0
    for text in lines[line - 1 : line - 1 + _LONGEST_STATEMENT]:
        parts.append(text.partition(" # ")[0].partition(" // ")[0])
        depth += parts[-1].count("(") + parts[-1].count("{") - parts[-1].count(")") - parts[-1].count("}")
        if depth <= 0 and not text.endswith("\\"):
            break
    return "\n".join(parts)


def _imported(statement: str) -> set[tuple[str, str]]:
    if statement.startswith("import ("):  # Go lists its packages, each known by its last word or its alias
        entries = [line.strip() for line in statement.split("\n")[1:-1] if line.strip()]
        return {
            (entry, _IDENTIFIER.findall(entry)[-(entry[0] == '"')]) for entry in entries if _IDENTIFIER.search(entry)
        }
    source = "".join(_IMPORT_SOURCE.findall(statement))
    words = set(_IDENTIFIER.findall(_IMPORT_SOURCE.sub(" ", statement))) - {
        "import",
        "from",
        "use",
        "using",
        "as",
        "type",
    }
    return {(source, word) for word in words or _IDENTIFIER.findall(source)[-1:]}
