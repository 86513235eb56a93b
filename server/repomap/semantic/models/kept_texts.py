"""The model's own vectors for short texts, such as words and descriptions, each computed once for the machine."""

from collections.abc import Sequence

from repomap.files.reading import digest_of
from repomap.semantic.kept import KeptVectors
from repomap.semantic.models.embedder import Embedder, Vector

_CAPACITY = 200_000  # about 180 MB; a large project has some 20,000 words


class KeptTexts:
    def __init__(self, model: Embedder, store: KeptVectors) -> None:
        self.model = model
        self._store = store

    def trim(self) -> None:
        self._store.trim(_CAPACITY)

    def kept(self, texts: Sequence[str]) -> dict[str, Vector]:
        """Return the vectors that were computed before."""
        keys = {digest_of(text): text for text in texts}
        return {keys[key]: vector for key, vector in self._store.get(self.model.identity, list(keys)).items()}

    def vectors(self, texts: Sequence[str], *, keep: bool = True) -> dict[str, Vector]:
        """Return each text's vector, in their order. Without `keep`, nothing is written to the disk."""
        found = self.kept(texts)
        if missing := [text for text in texts if text not in found]:
            found.update(zip(missing, self.model.embed_passages(missing), strict=True))
            if keep:
                self._store.put(self.model.identity, {digest_of(text): found[text] for text in missing})
        return {text: found[text] for text in texts}
