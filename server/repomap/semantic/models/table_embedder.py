"""The default on a CPU: questions go through the model, and passages through a table of words."""

from repomap.semantic.models.embedder import Vector, normalised
from repomap.semantic.models.kept_texts import KeptTexts
from repomap.semantic.models.word_table import WordTable, words_of


class TableEmbedder:
    batch_size = 500
    shortened = 0

    def __init__(self, table: WordTable, words: KeptTexts, identity: str) -> None:
        self._table = table
        self._words = words
        self.identity = identity
        self.backend = words.model.backend

    def embed_now(self, text: str, as_passage: bool) -> Vector:
        if not as_passage:
            return self._words.model.embed_now(text, as_passage)
        vector: Vector = normalised(self.embed_passages([text], keep=False))[0]
        return vector

    def embed_passages(self, texts: list[str], *, keep: bool = True) -> Vector:
        passages = [words_of(text) for text in texts]
        words = list(dict.fromkeys(word for passage in passages for word in passage))
        return self._table.vectors(passages, self._words.vectors(words, keep=keep))
