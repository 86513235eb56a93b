"""The text that stands for a chunk in search by meaning. Embedding costs by the token, so it is mostly words."""

import posixpath
from collections.abc import Sequence

from repomap.files.roles import Role
from repomap.index.terms import WORD, parts
from repomap.languages.model import Symbol

# In order of embedding. Translations, lock files and data are left to the word index.
PRIORITY: dict[Role, int] = {"code": 0, "config": 1, "doc": 2, "example": 3, "test": 4}


def passage_text(path: str, role: Role, symbol: Symbol | None, lines: Sequence[str]) -> str:
    place = " ".join(posixpath.splitext(path)[0].split("/")[-2:])
    title = " ".join(
        part for word in WORD.findall(f"{place} {symbol.qualified_name if symbol else ''}") for part in parts(word)
    )
    return f"{title}\n{' '.join(' '.join(lines).split())[: 500 if role == 'code' else 150]}"
