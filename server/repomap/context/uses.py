"""Which of a file's names other files use, judged by imports and spelling. No file is parsed again."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.graph.file_graph import DOCUMENT_LINK, MODULE_DECLARATION, Edge, file_graph
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol

_NOT_CODE = re.compile(r'''"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(?://|#\s|--\s).*|/\*[\s\S]*?\*/''')
_WORD = re.compile(r"[^\W\d]\w*")
_MEMBER = re.compile(r"[.>:]([^\W\d]\w*)")


class Words(NamedTuple):
    every: frozenset[str]
    members: frozenset[str]  # those after ".", "->" or ":"


class Viewer(NamedTuple):
    """A file that imports another, directly or through files that pass its names on."""

    path: str
    line: int
    is_direct: bool
    passes_on: bool
    names: frozenset[str] | None  # those that it can see; None for all


def words_in(code: str) -> Words:
    code = _NOT_CODE.sub("", code)
    return Words(frozenset(_WORD.findall(code)), frozenset(_MEMBER.findall(code)))


def words_of(snapshot: Snapshot, path: str) -> Words:
    known = snapshot.memo(_known_words)
    if path not in known:
        known[path] = words_in(snapshot.text(path))
    return known[path]


def viewers_of(snapshot: Snapshot, path: str) -> list[Viewer]:
    incoming = file_graph(snapshot).incoming
    found: dict[str, Viewer] = {}
    sources: list[tuple[str, frozenset[str] | None]] = [(path, None)]
    for source, offered in sources:
        for edge in incoming.get(source, ()):
            names = _taken(edge, offered)
            is_new = edge.from_ != path and edge.from_ not in found
            if is_new and edge.kind != DOCUMENT_LINK and (source == path or names != frozenset()):
                if edge.kind != MODULE_DECLARATION or edge.reexport:
                    found[edge.from_] = Viewer(edge.from_, edge.line, source == path, edge.reexport, names)
                sources += [(edge.from_, names)] if edge.reexport else []
    return list(found.values())


def used(symbols: Sequence[Symbol], viewer: Viewer, words: Words) -> Iterator[int]:
    """The positions of the symbols that the viewer uses. A member counts only if its type is in sight."""
    for at, symbol in enumerate(symbols):
        if not is_spelled(symbol, symbols, words) or symbol.kind in ("impl", "constructor"):
            continue
        if owner := owner_of(symbol, symbols):
            if owner in words.every or (viewer.is_direct and not symbol.name.islower()):
                yield at
        elif viewer.names is None or symbol.name in viewer.names or _scope_of(symbol) in viewer.names:
            yield at


def is_spelled(symbol: Symbol, symbols: Sequence[Symbol], words: Words) -> bool:
    name = symbol.name.rstrip("?!")
    return name in words.members or (name in words.every and not owner_of(symbol, symbols))


def owner_of(symbol: Symbol, symbols: Sequence[Symbol]) -> str:
    """The name of the type that the symbol is a member of, or ""."""
    is_in_module = symbol.parent >= 0 and symbols[symbol.parent].kind == "module"
    return "" if is_in_module else _scope_of(symbol).rpartition(".")[2]


def _scope_of(symbol: Symbol) -> str:
    return symbol.qualified_name.removesuffix(symbol.name)[:-1]


def _taken(edge: Edge, offered: frozenset[str] | None) -> frozenset[str] | None:
    if not edge.names or "default" in edge.names:
        return offered
    return frozenset(edge.names) if offered is None else offered.intersection(edge.names)


def _known_words(snapshot: Snapshot) -> dict[str, Words]:
    return {}
