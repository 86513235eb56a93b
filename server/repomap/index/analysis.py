"""From a file's content to its rows in the index. Pure, so the same content always gives the same rows."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repomap import languages
from repomap.base.limits import MAX_LINE_CHARS
from repomap.files.reading import Content, digest_of
from repomap.files.roles import DESCRIPTIONS_FILE, Role, role_of
from repomap.files.text import split_lines
from repomap.index import chunking
from repomap.index.anchors import anchor_of
from repomap.index.passage_text import passage_text
from repomap.index.terms import terms_of
from repomap.languages.manifests import manifest_warning
from repomap.languages.messages import Message
from repomap.languages.model import ParsedFile, Symbol
from repomap.languages.testing import is_test_code
from repomap.languages.translations import is_catalogue

_FARTHEST_NAME_COLUMN = 200
_LARGEST_CONFIG_BYTES = 30_000  # nobody writes more settings than this by hand

AnchoredMessages = tuple[tuple[int, Message], ...]


class File(NamedTuple):
    path: str
    language: str  # "" for plain text
    role: Role
    lines: int
    doc: str
    digest: str


class Chunk(NamedTuple):
    path: str
    start_line: int
    end_line: int
    symbol: int  # index into the file's symbols, or -1
    name_terms: str
    body_terms: str
    key: str  # of its vector; "" if it gets none
    role: Role  # its file's, but for tests inside a file of code
    kind: str  # its symbol's, or ""


@dataclass(frozen=True)
class Analysis:
    file: File
    text: str
    parsed: ParsedFile
    chunks: tuple[Chunk, ...]
    passages: tuple[str, ...] | None  # one for each chunk; None if they were left for later
    name_texts: tuple[str, ...]  # for each symbol, its line up to the end of its name, to locate it without the file
    messages: AnchoredMessages


def path_terms(path: str) -> str:
    return terms_of(posixpath.splitext(path)[0])


def role_for(path: str, language: str | None, text: str = "") -> Role:
    return role_of(path, has_grammar=language in languages.PROGRAMMING_LANGUAGES, text=text)


def analyse(path: str, content: Content, *, parse: bool = True, with_late_rows: bool = True) -> Analysis:
    """Return what the index holds of a file. Without `with_late_rows`, that lacks its passages and translations."""
    text = content.text
    language = languages.detect(path, text) or ""
    role = content.role or role_for(path, language, text)
    if role == "config" and not content.role and len(text) > _LARGEST_CONFIG_BYTES:
        role = "data"
    parsed = ParsedFile(warning=manifest_warning(path, text))
    if language:
        parsed = languages.parse(language, text) if parse else ParsedFile(problem="the parser hung or crashed on it")

    whole_lines = split_lines(text)
    name_texts = tuple(_name_text(whole_lines[symbol.name_line - 1], symbol) for symbol in parsed.symbols)
    lines = cut_to_width(whole_lines)
    spans = chunking.along_definitions(lines, parsed.symbols) if parsed.symbols else chunking.windows(lines)
    chunks = []
    for span in spans if path != DESCRIPTIONS_FILE else ():  # its sentences lead to the code, and are no hits
        body = lines[span.start_line - 1 : span.end_line]
        symbol = parsed.symbols[span.symbol] if span.symbol >= 0 else None
        chunk_role = "test" if role == "code" and is_test_code(role, symbol) else role
        terms = _name_terms(symbol), terms_of("\n".join(body))
        chunks.append(Chunk(path, *span, *terms, "", chunk_role, symbol.kind if symbol else ""))
    file = File(path, language, role, len(lines), parsed.doc, content.digest)
    keyed, passages = with_passages(chunks, parsed.symbols, lines) if with_late_rows else (tuple(chunks), None)
    messages = _messages_in_code(file, text) + (translations_of(file, text) if with_late_rows else ())
    return Analysis(file, text, parsed, keyed, passages, name_texts, messages)


def with_passages(
    chunks: Sequence[Chunk], symbols: Sequence[Symbol], lines: Sequence[str]
) -> tuple[tuple[Chunk, ...], tuple[str, ...]]:
    """Return a file's chunks with the keys of their vectors, and the text to embed for each."""
    keyed, passages = [], []
    for chunk in chunks:
        symbol = symbols[chunk.symbol] if chunk.symbol >= 0 else None
        passages.append(
            text := passage_text(chunk.path, chunk.role, symbol, lines[chunk.start_line - 1 : chunk.end_line])
        )
        keyed.append(chunk._replace(key=text and digest_of(text)))
    return tuple(keyed), tuple(passages)


def cut_to_width(lines: list[str]) -> list[str]:
    """Return the lines as they are searched, each at most MAX_LINE_CHARS long."""
    return [line[:MAX_LINE_CHARS] for line in lines] if max(map(len, lines)) > MAX_LINE_CHARS else lines


def translations_of(file: File, text: str) -> AnchoredMessages:
    """Return the messages of a catalogue that is no code, and for any other file none."""
    return _anchored(file, text) if file.role in ("data", "config") and is_catalogue(file.path) else ()


def _messages_in_code(file: File, text: str) -> AnchoredMessages:
    """Return the messages that the program may show. Those of tests are no part of it."""
    return _anchored(file, text) if file.role in ("code", "example") else ()


def _anchored(file: File, text: str) -> AnchoredMessages:
    found = ((anchor_of(message.text), message) for message in languages.messages(file.path, file.language, text))
    return tuple((anchor, message) for anchor, message in found if anchor is not None)


def _name_text(line: str, symbol: Symbol) -> str:
    """Return the line up to the end of the symbol's name, or "" if that is far along, where it would repeat much."""
    return line[: symbol.name_column + len(symbol.name)] if symbol.name_column < _FARTHEST_NAME_COLUMN else ""


def _name_terms(symbol: Symbol | None) -> str:
    if symbol is None:
        return " "
    name = symbol.name if symbol.kind in ("section", "test") else symbol.qualified_name
    return terms_of(f"{name} {symbol.route}")
