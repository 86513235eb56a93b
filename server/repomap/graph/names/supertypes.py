"""The types that a type inherits from, as its header names them."""

import re

from repomap.graph.names.definitions import TYPE_KINDS, Definition, namesakes_for, outline_of
from repomap.graph.names.dialects import EXPLICIT_IMPORTS
from repomap.graph.names.scopes import scope_of
from repomap.graph.names.trails import definitions_on, trail
from repomap.index.snapshot import Snapshot, per_snapshot

_BRACKETED = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)")
_NO_SUPERTYPE = re.compile(r"\b(?:where|permits)\b.*|\b\w+\s*=[^,]*")
_TYPE_NAME = re.compile(r"(?:([\w$]+)(?:\.|::|\\))*([\w$]+)")
_KEYWORDS = frozenset({"extends", "implements", "with", "by", "public", "protected", "private", "virtual", "final"})


@per_snapshot
def supertypes_of(snapshot: Snapshot, subtype: Definition) -> list[Definition]:
    """Direct or not, as far as the workspace defines them."""
    lineage = [subtype]
    for each in lineage:
        for qualifier, name in _supertype_names(each, snapshot.files[each.path].language):
            lineage += [found for found in types_named(snapshot, each.path, name, qualifier) if found not in lineage]
    return lineage[1:]


def _supertype_names(subtype: Definition, language: str) -> list[tuple[str, str]]:
    """From the signature, each with its qualifier. Type arguments, bounds and parameters are no supertypes."""
    symbol = subtype.symbol
    text, count = symbol.signature.replace("->", "").replace("=>", ""), 1
    if language == "python":
        text = text.replace("(", " ", 1)
    while count:
        text, count = _BRACKETED.subn(" ", text)
    if language == "rust" and symbol.kind == "impl":
        text = text.rpartition(" for ")[0].partition("impl")[2]
    else:
        text = re.split(rf"(?<![\w$]){re.escape(symbol.name)}(?![\w$])", text, maxsplit=1)[-1]
    return [found for found in _TYPE_NAME.findall(_NO_SUPERTYPE.sub("", text)) if found[1] not in _KEYWORDS]


def types_named(snapshot: Snapshot, path: str, name: str, qualifier: str = "") -> list[Definition]:
    bound = definitions_on(snapshot, trail(snapshot, path, name, qualifier))
    scope = scope_of(snapshot, path)
    if not bound and scope.dialect not in EXPLICIT_IMPORTS and name not in scope.foreign:
        bound = [  # a nested type, or one that needs no import
            outline_of(snapshot, file).definition(symbol)
            for file, symbol in namesakes_for(snapshot, path, name)
            if symbol.kind in TYPE_KINDS - {"impl"}
            if not qualifier or qualifier in symbol.qualified_name.split(".")
        ]
        bound = bound if len(bound) == 1 else [each for each in bound if each.path == path]
    return [each for each in bound if each.symbol.kind in TYPE_KINDS]
