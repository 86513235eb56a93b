"""An editor's open buffers. They stay in this process's memory, and are parsed only when a question needs them."""

import os
from collections.abc import Mapping
from pathlib import Path

from repomap.files.reading import Content, ListedFile, judge, read
from repomap.files.text import normalize, without_surrogates
from repomap.files.tree import Tree
from repomap.index.analysis import Analysis, analyse
from repomap.index.stored import Stored


def is_saved(file: Path, text: str) -> bool:
    """Return whether an editor's `text` is what `file` holds, but for the encoding and line endings."""
    real = Path(os.path.realpath(file))
    candidate = ListedFile(real.name, "", 0, included=True, not_secret=True)
    on_disk = read(real.parent, candidate)
    return not on_disk.skip and on_disk.text == judge(candidate, normalize(without_surrogates(text))).text


class Buffers:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._texts: dict[str, str] = {}  # replaced, never changed, so that readers need no lock
        self._seen: tuple[dict[str, str], str] | None = None
        self._differing: Mapping[str, Analysis | None] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._texts

    def set(self, path: str, text: str | None) -> None:
        """Keep `text` as the buffer of `path`, or for None drop that buffer."""
        others = {other: its_text for other, its_text in self._texts.items() if other != path}
        self._texts = others if text is None else {**others, path: text}

    def differing_from(self, stored: Stored) -> Mapping[str, Analysis | None]:
        """Return the buffers that differ from `stored`: the same object for as long as they stay the same."""
        texts = self._texts
        if self._seen and self._seen[0] is texts and self._seen[1] == stored.generation:
            return self._differing
        differing = {}
        for path, text in texts.items():
            if candidate := self._tree.admit(path):
                content = judge(candidate, normalize(without_surrogates(text)))
                file = stored.files.get(path)
                if content.digest != (file.digest if file else ""):
                    differing[path] = None if content.skip else self._analysis(path, content)
        self._seen = (texts, stored.generation)
        if differing != self._differing:
            self._differing = differing
        return self._differing

    def _analysis(self, path: str, content: Content) -> Analysis:
        last = self._differing.get(path)
        return last if last and last.file.digest == content.digest else analyse(path, content)
