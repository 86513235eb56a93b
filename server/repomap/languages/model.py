"""What parsing a file and resolving its imports yield. Lines count from 1, columns from 0 in code points."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

SymbolKind = Literal[
    "module",  # also a namespace or a package
    "class",  # also an object, a record or an actor
    "interface",  # also a trait or a protocol
    "struct",
    "enum",
    "type",
    "impl",  # adds members to a type declared elsewhere: Rust's impl, Swift's extension
    "function",
    "method",
    "constructor",
    "property",
    "constant",
    "variable",
    "macro",
    "test",  # a named block such as it("…"), which has no identifier
    "section",  # of a document
]
CALLABLE_KINDS = frozenset({"function", "method", "constructor", "test"})
TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "type", "impl"})

# A test; what only tests use, also a group of them; a function that is a test by its name, if its file holds tests.
TestMark = Literal["", "case", "support", "named"]

WHOLE = "*"  # in a Binding: a whole file, or all of its names
HIDDEN = "-"  # in a Binding, before a local name that the binding of all names leaves out


class Symbol(NamedTuple):
    name: str
    qualified_name: str  # the enclosing symbols' names and its own, joined by "."; a Go method has its receiver's
    kind: SymbolKind
    signature: str  # on one line, without the body
    start_line: int  # includes decorators and annotations
    end_line: int
    lead_line: int  # first line of the comment directly above; start_line if there is none
    name_line: int
    name_column: int
    parent: int  # index of the enclosing symbol in the file's list, or -1
    doc: str  # first paragraph of the doc comment or docstring, on one line, without comment marks
    route: str  # HTTP routes declared on it, such as "GET /users/{id}"; several are joined by ", "
    test: TestMark = ""  # ask `languages.testing` what it means


@dataclass(frozen=True, slots=True)
class ParsedFile:
    symbols: tuple[Symbol, ...] = ()  # in source order, so a parent comes before its children
    doc: str = ""  # what the file says about itself: first paragraph of its docstring or header, never a licence
    facts: str = ""  # JSON for the language's resolver alone: imports, declared package, used types
    problem: str = ""  # why the file has no symbols, if the parse was cut short
    warning: str = ""  # why some symbols or imports may be missing


class Binding(NamedTuple):
    """A name that an import brings into view."""

    local: str  # as the importer spells it, with "." between the parts of a path; WHOLE for all names of `original`
    target: str  # the workspace path
    original: str  # its dotted name in the target; WHOLE for the target itself


class Link(NamedTuple):
    """One import, resolved. An import that reaches several files gives one link for each."""

    line: int
    specifier: str  # as written
    outcome: Literal["internal", "external", "unresolved"]
    target: str  # the workspace path, when internal
    kind: str  # "import", "type-import", "use" (a name visible without an import), "mod" (Rust), "link" (documents)
    names: tuple[str, ...]  # taken from the target, by their names there; empty for the whole of it
    reexport: bool  # the importer passes these names on, as a barrel or an __init__.py does
    bindings: tuple[Binding, ...] = ()


class Sources(Protocol):
    """A workspace as a resolver sees it: never the disk, so it cannot reach outside."""

    @property
    def paths(self) -> Set[str]:
        """Every file that is not ignored, also those whose content is skipped."""

    @property
    def languages(self) -> Mapping[str, str]:
        """The language of each parsed file."""

    def facts(self, path: str) -> Mapping[str, Any]:
        """Return a file's `ParsedFile.facts`, for the links of other files."""

    def read(self, path: str) -> str | None:
        """Return the text of an indexed file, such as a manifest."""
