"""GraphQL operations: in strings, in `.graphql` files, and behind the hooks that are generated from them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.contracts.code import SCRIPTS, Code, Span, code_of
from repomap.frameworks.contracts.graphql_servers import GRAPHQL
from repomap.frameworks.contracts.spelling import camel_case, snake_case, with_small_initial
from repomap.frameworks.contracts.technology import ClientCall, Technology, call_at, marks_for
from repomap.frameworks.model import Project
from repomap.languages.workspace import closest

_HEADER = r"(query|mutation|subscription)\b\s*+(\w*+)\s*+(?:\((?:[^()]|\([^()]*+\))*+\)\s*+)?(?:@\w++\s*+)*+\{"
_OPERATION = re.compile(_HEADER)
_DEFINITION = re.compile(
    rf"{_HEADER}|(fragment)\b[^{{}}]*+\{{|\{{|\b(?:type|input|enum|interface|schema)\b[^{{}}]*+\{{"
)
_TAG = re.compile(r"(?:gql|graphql|GraphQL \*/)\s*\(?\s*$")
_NO_SELECTION = re.compile(r"""#.*|\$\{[^{}]*\}|\\?"(?:[^"\\\n]|\\[^"])*\\?"|\\n""")
_SELECTED = re.compile(r"\.\.\.\s*(?:on\s+)?\w*|@\w+|\w+\s*:|(\w+)|[({]")
_GENERATED = re.compile(
    r"\b(?:use([A-Z]\w*?)(?:Lazy|Suspense)?(Query|Mutation|Subscription)(?=\s*[(<])|([A-Z]\w*?)(?:Document|GQL)\b"
    r"|(?:sdk|Sdk\([^()]*\))\.(\w+)(?=\())"
)
_IMPORT = re.compile(r"^import\b[^;'\"]*['\"]", re.MULTILINE)


class _Field(NamedTuple):
    operation: str
    root: str
    name: str
    offset: int


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    for field in _fields_in(code):
        yield _call(code, Span(field.offset, field.offset + len(field.name)), field)._replace(is_certain=True)
    uses = list(code.matches(_GENERATED)) if code.language in SCRIPTS else []
    imports = [each.span() for each in _IMPORT.finditer(code.masked)] if uses else []
    for use in uses:
        if not any(start < use.start() < end for start, end in imports):
            name = use[1] or use[3] or use[4]
            for field in _operation_named(project, name, use[2] or "", code.path):
                yield _call(code, Span(*use.span()), field)


def _call(code: Code, span: Span, field: _Field) -> ClientCall:
    return call_at(code, *span, (f"{field.root}.{each}" for each in (field.name, camel_case(field.name))), GRAPHQL)


def _fields_in(code: Code) -> Iterator[_Field]:
    """Yield the root fields that a file's operations select."""
    if code.language == "graphql":
        yield from _selected(code.text, 0, may_be_bare=True)
    elif _OPERATION.search(code.text) or "gql" in code.text or "graphql" in code.text:
        for start, end in code.strings():
            inside = code.text[start:end].lstrip("r#").strip("\"'`")
            is_tagged = bool(_TAG.search(code.text, max(0, start - 20), start))
            if is_tagged or _OPERATION.match(_blanked(inside).lstrip()):
                yield from _selected(inside, code.text.index(inside, start), may_be_bare=is_tagged)


def _blanked(document: str) -> str:
    return _NO_SELECTION.sub(lambda found: " " * len(found[0]), document)


def _selected(text: str, offset: int, *, may_be_bare: bool) -> Iterator[_Field]:
    document, at = Code("", "graphql", _blanked(text)), 0
    while definition := _DEFINITION.search(document.text, at):
        at, end = definition.end(), document.closing(definition.end() - 1)
        root = definition[1] or "query" * (may_be_bare and not document.text[: definition.end() - 1].strip())
        while root and (token := _SELECTED.search(document.text, at, end)):
            at = max(token.end(), document.closing(token.start()) + 1)
            if token[1] and not token[1].startswith("__"):
                yield _Field(definition[2] or "", root.capitalize(), token[1], offset + token.start())
        at = max(at, end)


def _fields_of_file(project: Project, path: str) -> list[_Field]:
    return list(_fields_in(code_of(project, path)))


def _operation_named(project: Project, name: str, suffix: str, near: str) -> list[_Field]:
    """Return the fields of the operation from which a name was generated.

    In a script, it is found in the same file or through a constant that is named after it.
    """
    wanted = {each.lower() for each in (name, name + suffix)}
    stems = (name, with_small_initial(name))
    endings = ("", "Query", "Mutation", "Subscription")
    spellings = {stem + ending for stem in stems for ending in endings}
    spellings |= {snake_case(each).upper() for each in spellings}
    homes = {path for each in spellings for path in project.derived(_holding_documents, each)} | {near}
    found = {
        path: fields
        for path in sorted(homes)
        if (fields := [each for each in project.derived(_fields_of_file, path) if each.operation.lower() in wanted])
    }
    return [field for path in closest(near, found)[:1] for field in found[path]]


def _holding_documents(project: Project, name: str) -> list[str]:
    return [
        path
        for path, qualified_name, kind in project.definitions_named(name)
        if qualified_name == name and (kind in ("variable", "constant") or project.files[path].language == "graphql")
    ]


GRAPHQL_CLIENTS = Technology(
    marks_for(
        SCRIPTS, "query", "mutation", "subscription", "gql", "graphql", "Query", "Mutation", "Document", "GQL", "dk"
    )
    | marks_for("graphql", "{")
    | marks_for("python", "graphql", "gql", "graphene", "strawberry", "mutation ")
    | marks_for("go rust java kotlin csharp ruby php elixir swift dart", "query ", "mutation ", "subscription "),
    calls=_calls,
)
