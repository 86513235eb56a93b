"""The vectors of a workspace's descriptions. They are sentences, and few, so they go through the model itself."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from repomap.descriptions.rows import NewerFormatError, parse
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.index.passages import file_text
from repomap.semantic.models.embedder import Vector
from repomap.semantic.models.kept_texts import KeptTexts


class Sentences:
    """One thread updates them; any may query."""

    def __init__(self, index_file: Path) -> None:
        self._index_file = index_file
        self._source: tuple[str, str] | None = None  # the model and the file's text, once all have a vector
        self._embedded: tuple[list[str], Vector] = [], np.empty(0)

    def update(self, texts: KeptTexts) -> Iterator[None]:
        """Bring the vectors in line with the index. It yields before each batch that must be computed."""
        source = texts.model.identity, file_text(self._index_file, DESCRIPTIONS_FILE)
        if source == self._source:
            return
        self._source, sentences = None, sentences_in(source[1])
        found, size = texts.kept(sentences), texts.model.batch_size
        self._publish(found)
        missing = [sentence for sentence in sentences if sentence not in found]
        for start in range(0, len(missing), size):
            yield
            found |= texts.vectors(missing[start : start + size])
            if len(found) > 1.25 * len(self._embedded[0]) or len(found) == len(sentences):  # it copies them all
                self._publish(found)
        self._source = source

    def nearest(self, vector: Vector, limit: int) -> list[tuple[str, float]]:
        sentences, matrix = self._embedded
        if not sentences:
            return []
        cosines = (matrix @ vector).clip(-1, 1)
        return [(sentences[row], float(cosines[row])) for row in np.argsort(-cosines, kind="stable")[:limit]]

    def _publish(self, vectors: dict[str, Vector]) -> None:
        sentences = sorted(vectors)
        self._embedded = sentences, np.array([vectors[sentence] for sentence in sentences], np.float32)


def sentences_in(text: str) -> list[str]:
    try:
        return list(dict.fromkeys(row.sentence for row in parse(text).rows))
    except NewerFormatError:  # `describe` names the cause
        return []
