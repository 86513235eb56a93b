"""What a language's `syntax` module tells the shared reader."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Language, Node, Query

from repomap.languages.model import Symbol, SymbolKind
from repomap.languages.source import Source

Captures = Mapping[str, list[Node]]
Facts = dict[str, Any]


@dataclass(slots=True)
class MatchedDefinition:
    """A match of the query on its way to becoming a symbol. A language's `refine` may change any field."""

    node: Node
    name_node: Node
    name: str
    kind: SymbolKind
    value: Node | None  # the function or class that is assigned to the name
    body: Node | None
    owner: str  # "T" in `func (T) f()` or `T::f`
    is_stub: bool  # a prototype or an overload, which gives way to a definition of the same name
    first: Node | None = None  # where it starts, if the grammar's wrappers and decorators cannot say
    last: Node | None = None  # where it ends, if its body lies beside its node
    header_start: int = 0  # the byte at which the signature starts, if that is before its node
    header_end: int = 0  # the byte at which the signature stops, if not at the body
    doc: str = ""
    name_offset: int = 0  # how far into `name_node` the name starts, where one token also holds the owner


class Reading(NamedTuple):
    """What a language's `facts` works from."""

    captures: Captures  # those that are no part of a definition, each in source order
    source: Source
    symbols: list[Symbol]


@dataclass(frozen=True)
class Grammar:
    """A grammar wheel, its queries, and the hooks for what a query cannot say.

    docs/languages.md lists the captures that a query may use.
    """

    wheel: str  # module:function
    queries: tuple[str, ...]  # paths from this folder
    facts: Callable[[Reading], Facts]
    refine: Callable[[MatchedDefinition, Source], bool] | None = None  # False drops the definition
    file_doc: Callable[[Node, Source], str] | None = None  # tried before the header comment
    mask: Callable[[bytes], bytes] | None = None  # blanks what the grammar cannot read; moves no byte
    mask_for_uses: Callable[[bytes], bytes] | None = None  # in its place, to show code that defines nothing
    fold: Callable[[str], str] | None = None  # drops code that holds no symbol or import; moves no line
    dialect: "tuple[Callable[[str], bool], Grammar] | None" = None  # which texts another grammar reads better
    unmasked_signatures: bool = False  # for a mask that hides or changes words that a reader needs
    wrappers: Set[str] = frozenset()  # nodes around a definition that belong to it, such as `export`
    decorators: Set[str] = frozenset()
    constructors: Set[str] = frozenset()  # by method name
    joins_clauses: bool = False  # neighbouring functions of one name are one symbol
    line_comment: bytes = b"//"
    has_lifetimes: bool = False  # so that a single quote need not open a string
    closes_with_end: bool = False

    def for_text(self, text: str) -> "Grammar":
        return self.dialect[1] if self.dialect and self.dialect[0](text) else self

    @cached_property
    def language(self) -> Language:
        module, _, function = self.wheel.partition(":")
        return Language(getattr(import_module(module), function)())

    @cached_property
    def query(self) -> Query:
        folder = Path(__file__).parent
        return Query(self.language, "\n".join((folder / name).read_text("utf-8") for name in self.queries))
