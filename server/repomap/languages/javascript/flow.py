"""JavaScript with Flow's types, which TypeScript's grammar reads once their few differences are blanked."""

import re

from repomap.languages.source import blank

_PRAGMA = re.compile(r"@flow\b|@noflow\b")
_TYPE_STATEMENT = re.compile(r"\n(?:import type(?:of)? [\w{]|(?:export )?(?:opaque )?type \w+(?:<[^\n=]*>)? =)")
_HEADER_CHARS = 3_000
_NOT_TYPESCRIPT = re.compile(
    rb"(?:[\w)\]?]: |[<|,] ?|=> |= )(\?)(?=[\w$({\[])"  # a maybe type
    rb"|\{(\|)|(\|)\}"  # an exact object
    rb"|(?:^[ \t]++|[{<] ?)([+-])(?=\w++\??[:,>]|\[\w++:)"  # variance
    rb"|\b(opaque) type\b|\bimport type(of)\b"
    # an inexact object, or a spread type
    rb"|^[ \t]++(\.\.\.(?:[A-Z$][\w.]*+(?:<.*>)?,)?)$(?=\s++(?:\|?\}|[+\w]++\??: [A-Z?]))"
    rb"|(%checks)\b",
    re.MULTILINE,
)
_COMPONENT = re.compile(rb"(?m)^((?:export )?(?:default )?)component (?=\w+[(<])")


def is_flow(text: str) -> bool:
    return bool(_PRAGMA.search(text, 0, _HEADER_CHARS) or _TYPE_STATEMENT.search("\n" + text))


def as_typescript(data: bytes) -> bytes:
    masked = bytearray(_COMPONENT.sub(rb"\1function  ", data))
    for found in _NOT_TYPESCRIPT.finditer(data):
        group = found.lastindex or 0
        masked[found.start(group) : found.end(group)] = blank(found[group])
    return bytes(masked)
