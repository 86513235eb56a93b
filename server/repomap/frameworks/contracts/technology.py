"""What a module of this package says about its technology."""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import NamedTuple

from repomap.frameworks.contracts.code import Code
from repomap.frameworks.model import EntryPoint, Project


class ClientCall(NamedTuple):
    """A place that may call the other side. It counts only if a handler has one of its names."""

    line: int
    column: int
    length: int
    names: tuple[str, ...]  # the first that has a handler counts
    tools: tuple[str, ...]  # likewise: the `tool` of the entry points that can serve it
    is_certain: bool = False  # the receiver is seen to be a client, and not only named like one
    is_broadcast: bool = False  # it reaches all listeners, but none in its own file
    contract: tuple[str, str] | None = None  # the path and qualified name of its declaration in a schema
    request: tuple[str, str] | None = None  # the method and path, if a route serves it and no named handler


def call_at(code: Code, start: int, end: int, names: Iterable[str], *tools: str) -> ClientCall:
    line = code.line_at(start)
    return ClientCall(line, start - code.start_of(line), end - start, tuple(dict.fromkeys(names)), tools)


class Technology(NamedTuple):
    marks: Mapping[str, tuple[str, ...]]  # by language: texts of which one occurs in each file that may matter
    handlers: Callable[[Project, Code], Iterable[EntryPoint]] | None = None
    calls: Callable[[Project, Code], Iterable[ClientCall]] | None = None


def marks_for(languages: Set[str] | str, *marks: str) -> dict[str, tuple[str, ...]]:
    return dict.fromkeys(languages.split() if isinstance(languages, str) else languages, marks)
