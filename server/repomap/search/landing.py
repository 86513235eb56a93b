"""Choose the line of a hit that the cursor lands on."""

import re
from collections.abc import Mapping, Sequence

from repomap.base.wire import Location
from repomap.files.notebooks import is_notebook
from repomap.index.analysis import Chunk
from repomap.index.snapshot import Snapshot
from repomap.index.terms import terms_of
from repomap.languages.model import Symbol
from repomap.search.candidates import Candidate

_SHORT_CHUNK_LINES = 8
_SEARCHED_COLUMNS = 500
_COMMENT_OR_BLANK = re.compile(r"\s*(?:$|//|/\*|\*(?:\s|/|$)|#(?:[\s#:]|$)|--(?:[\s-]|$))")
_DOCSTRING = re.compile(r"""(?s).*?:[ \t]*(?:#[^\n]*)?\n\s*[rRuU]?("{3}|'{3})(?:(?!\1).)*""")


def landing(snapshot: Snapshot, candidate: Candidate, symbol: Symbol | None, weights: Mapping[str, float]) -> Location:
    """Return the line that the text points at; else the definition's name, or in a long chunk a line that says more."""
    chunk = candidate.chunk
    lines = snapshot.lines(chunk.path)
    if candidate.place:
        return _start_of_line(snapshot, chunk.path, candidate.place.line)
    if candidate.defined:
        return snapshot.symbol_location(chunk.path, candidate.defined)
    if candidate.literal_line:
        match = re.search(re.escape(candidate.literal), lines[candidate.literal_line - 1], re.IGNORECASE)
        return snapshot.location(chunk.path, candidate.literal_line, *((match.start(), len(match[0])) if match else ()))

    name_line = symbol.name_line if symbol and chunk.start_line <= symbol.name_line <= chunk.end_line else 0
    line = name_line
    if candidate.description and candidate.description.line != name_line:  # it is about one part of a long function
        line = candidate.description.line
    elif not name_line or chunk.end_line - chunk.start_line >= _SHORT_CHUNK_LINES:
        own_lines = lines[chunk.start_line - 1 : chunk.end_line]
        line = chunk.start_line + _best_line(own_lines, weights, name_line - chunk.start_line)
    if symbol and (line <= symbol.name_line + 1 or _is_in_docstring(lines, symbol, line)):
        return snapshot.symbol_location(chunk.path, symbol)
    has_prose = chunk.role in ("doc", "data") or is_notebook(chunk.path)  # whose text cells are read as comments
    return _start_of_line(snapshot, chunk.path, line if has_prose else _code_at(lines, chunk, line))


def _is_in_docstring(lines: Sequence[str], symbol: Symbol, line: int) -> bool:
    if not symbol.doc:
        return False
    text = "\n".join(lines[symbol.name_line - 1 : line])
    found = _DOCSTRING.match(text)
    return found is not None and symbol.doc.split()[0] in found[0][found.start(1) :] and "\n" not in text[found.end() :]


def _code_at(lines: Sequence[str], chunk: Chunk, line: int) -> int:
    """Return `line`, or if it is a comment, the line of the chunk that the comment is about."""
    return next((at for at in range(line, chunk.end_line + 1) if not _COMMENT_OR_BLANK.match(lines[at - 1])), line)


def _start_of_line(snapshot: Snapshot, path: str, line: int) -> Location:
    text = snapshot.lines(path)[line - 1]
    return snapshot.location(path, line, len(text) - len(text.lstrip()))


def _best_line(lines: Sequence[str], weights: Mapping[str, float], name_at: int) -> int:
    """Return the position of the line with the most weight of terms, counting those near it at half."""
    beginnings = {term[:3] for term in weights}
    held: list[set[str]] = []
    for line in lines:
        is_promising = any(map(line.lower().__contains__, beginnings)) or not line.isascii()  # spares splitting most
        held.append(weights.keys() & terms_of(line[:_SEARCHED_COLUMNS]).split() if is_promising else set())

    def merit(at: int) -> float:
        if not held[at]:
            return 0.0
        near = set().union(*held[max(0, at - 2) : at + 3]) - held[at]
        return sum(weights[term] for term in sorted(held[at])) + sum(weights[term] for term in sorted(near)) / 2

    return max(range(len(lines)), key=lambda at: (merit(at), at == name_at))
