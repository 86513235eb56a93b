"""A file's rows in the index, as plain tuples: the child that parses makes them, which spares the one writer."""

from typing import NamedTuple

from repomap.files.reading import ListedFile
from repomap.index.analysis import Analysis, path_terms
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


class Outcome(NamedTuple):
    """What reading a candidate came to. No rows: it is skipped, or its content is what the index holds."""

    candidate: ListedFile
    stamp: str
    skip: str
    rows: FileRows | None
    warning: str = ""


def rows_of(analysis: Analysis) -> FileRows:
    file, parsed, chunks = analysis.file, analysis.parsed, analysis.chunks
    return FileRows(
        is_code=file.role == "code",
        path_terms=path_terms(file.path),
        file=(*file, parsed.problem, parsed.warning),
        counts=(len(chunks), sum(map(bool, analysis.passages)), sum(chunk.body_terms.count(" ") for chunk in chunks)),
        content=(parsed.facts, analysis.text),
        symbols=[(at, *each, fold(each.name), analysis.name_texts[at]) for at, each in enumerate(parsed.symbols)],
        messages=[(anchor, *message) for anchor, message in analysis.messages],
        chunks=[
            (at, c.start_line, c.end_line, c.symbol, c.key, c.role, c.kind, c.name_terms, c.body_terms)
            for at, c in enumerate(chunks)
        ],
        words=[(at, chunk.name_terms, chunk.body_terms) for at, chunk in enumerate(chunks)],
        passages=[
            (at, chunk.key, priority_of(chunk.role, chunk.kind, chunk.end_line - chunk.start_line + 1), text)
            for at, (chunk, text) in enumerate(zip(chunks, analysis.passages, strict=True))
            if text
        ],
    )
