"""Credentials that are known by the document around them, whatever their own keys are called."""

import re
from collections.abc import Iterator

from repomap.files.masking.dialects import Dialect
from repomap.files.masking.key_names import judge_name
from repomap.files.masking.literals import STRING, block_end, scalars_in
from repomap.files.masking.shapes import Proof, is_credential
from repomap.files.masking.spans import Span

_SECRET_KIND = re.compile(r"""kind["']?: *["']?Secret\b""")
_YAML_DOCUMENT = re.compile(r"(?:(?!---)[^\n]*+\n?)++")
_YAML_DATA = re.compile(r"^[ -]*+(?P<key>(?:stringData|data)):", re.MULTILINE)
_INLINE_DATA = re.compile(r"""\b(?:stringData|data)"?: *+\{(?!\{)(?P<entries>(?:"(?:[^"\\]|\\.)*+"|[^{}"])*+)""")
_INLINE_VALUE = re.compile(r"""(?<=:)\s*+(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"|(?P<bare>[^\s,]++))""")
_PRIVATE_NUMBER = re.compile(r"""["'](?:d|p|q|dp|dq|qi|k)["']\s*+:\s*+["']([\w=-]{16,}+)""")
_BARE_ENTRY = re.compile(
    r"""^[ \t-]*+(?:export )?(?!(?:apiVersion|image|name|uses):)"""
    r"""[\w.-]++(?P<joint>=|: ++)(?P<value>[^\s"'&*!|>\[{]\S*+)$""",
    re.MULTILINE,
)
_CELLS = {mark: re.compile(rf'(?:^|{mark})(?:"((?:[^"]|"")*+)"|([^{mark}]*+))') for mark in ",;\t"}


def credentials_in(text: str, dialect: Dialect) -> Iterator[Span]:
    if dialect.syntax == "table":
        yield from _credential_columns(text, dialect.proof)
    if dialect.is_about_secrets:
        yield from _password_like_values(text, dialect)
    if "Secret" in text and dialect.syntax != "code" and _SECRET_KIND.search(text):
        yield from _kubernetes_secrets(text)
    if "kty" in text:  # a JSON web key
        yield from (Span(*found.span(1)) for found in _PRIVATE_NUMBER.finditer(text))


def _password_like_values(text: str, dialect: Dialect) -> Iterator[Span]:
    for string in STRING.finditer(text):
        is_assigned = text.endswith(("=", "= ", ": ", "=> "), 0, string.start())
        if string["close"] and is_credential(string["body"], Proof.PASSWORD_LIKE if is_assigned else Proof.RANDOM):
            yield Span(*string.span("body"))
    for entry in _BARE_ENTRY.finditer(text) if dialect.syntax not in ("code", "json") else ():
        if is_credential(entry["value"], Proof.PASSWORD_LIKE):
            yield Span(*entry.span("value"), "'" * (dialect.syntax == "yaml" and entry["joint"] != "="))


def _kubernetes_secrets(text: str) -> Iterator[Span]:
    for document in _YAML_DOCUMENT.finditer(text):
        if _SECRET_KIND.search(text, *document.span()):
            for span in _data_values(text, *document.span()):
                if is_credential(text[span.start : span.end], Proof.LITERAL) or "\n" in text[span.start : span.end]:
                    yield span


def _data_values(text: str, start: int, end: int) -> Iterator[Span]:
    for data in _INLINE_DATA.finditer(text, start, end):
        for value in _INLINE_VALUE.finditer(text, *data.span("entries")):
            yield Span(*value.span("bare"), "'") if value["bare"] else Span(*value.span("quoted"))
    while data := _YAML_DATA.search(text, start, end):  # type: ignore[assignment]
        start = block_end(text, data.end(), data.start("key") - data.start())
        yield from (span for _, span in scalars_in(text, data.end(), start))


def _credential_columns(text: str, least: Proof) -> Iterator[Span]:
    header = text.partition("\n")[0]
    cells = _CELLS[max(_CELLS, key=header.count)]
    names = (judge_name(cell[1] or cell[2] or "") for cell in cells.finditer(header))
    proofs = {column: max(name.in_settings, least) for column, name in enumerate(names) if name}
    start = len(header) + 1
    for line in text[start:].split("\n") if proofs else ():
        for column, cell in enumerate(cells.finditer(line)):
            group = 2 if cell[1] is None else 1
            if column in proofs and is_credential(cell[group], proofs[column]):
                yield Span(start + cell.start(group), start + cell.end(group))
        start += len(line) + 1
