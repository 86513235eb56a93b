"""A file's rows in the index, as plain tuples: the child that parses makes them, which spares the one writer."""

from collections.abc import Sequence
from typing import NamedTuple

from repomap.files.reading import ListedFile
from repomap.index.analysis import Analysis, AnchoredMessages, Chunk, path_terms
from repomap.index.passage_text import priority_of
from repomap.index.terms import fold

Row = tuple[object, ...]


class FileRows(NamedTuple):
    """Each table's rows, less the ids. A chunk is known by its position in the file."""

    is_code: bool
    path_terms: str
    file: Row
    counts: Row
    content: Row
    symbols: list[Row]
    messages: list[Row]
    chunks: list[Row]
    words: list[Row]
    passages: list[Row]


class LateRows(NamedTuple):
    """What a large first build adds to a file's rows afterwards."""

    path: str
    passages: list[Row]
    translations: list[Row]


class Outcome(NamedTuple):
    """What reading a candidate came to. No rows: it is skipped, or its content is what the index holds."""

    candidate: ListedFile
    stamp: str
    skip: str
    rows: FileRows | None
    warning: str = ""
    masked: int = 0


def rows_of(analysis: Analysis) -> FileRows:
    file, parsed, chunks = analysis.file, analysis.parsed, analysis.chunks
    passages = None if analysis.passages is None else passage_rows(chunks, analysis.passages)
    terms = sum(chunk.body_terms.count(" ") for chunk in chunks)
    return FileRows(
        is_code=file.role == "code",
        path_terms=path_terms(file.path),
        file=(*file, parsed.problem, parsed.warning),
        counts=(len(chunks), None if passages is None else len(passages), terms),
        content=(parsed.facts, analysis.text),
        symbols=[(at, *each, fold(each.name), analysis.name_texts[at]) for at, each in enumerate(parsed.symbols)],
        messages=message_rows(analysis.messages),
        chunks=[
            (at, c.start_line, c.end_line, c.symbol, c.role, c.kind, c.name_terms, c.body_terms)
            for at, c in enumerate(chunks)
        ],
        words=[(at, chunk.name_terms, chunk.body_terms) for at, chunk in enumerate(chunks)],
        passages=passages or [],
    )


def message_rows(messages: AnchoredMessages) -> list[Row]:
    return [(anchor, *message) for anchor, message in messages]


def passage_rows(chunks: Sequence[Chunk], texts: Sequence[str]) -> list[Row]:
    """Return a row for each of a file's chunks that has a text to embed."""
    return [
        (at, chunk.key, priority_of(chunk.role, chunk.kind, chunk.end_line - chunk.start_line + 1), text)
        for at, (chunk, text) in enumerate(zip(chunks, texts, strict=True))
        if text
    ]
