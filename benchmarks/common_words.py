"""Count the words that many projects' passages share, for the table of words. New counts change every table vector."""

import argparse
from collections import Counter
from pathlib import Path

from repomap.index.passages import passage_keys, passage_texts
from repomap.semantic.models.word_table import WORDS_FILE, words_of

_WORDS = 5_000
_FEWEST_PROJECTS = 3
_PAGE = 5_000


def shares_in(index: Path) -> dict[str, float]:
    keys, counts = passage_keys(index), Counter[str]()
    for start in range(0, len(keys), _PAGE):
        for text in passage_texts(index, keys[start : start + _PAGE]).values():
            counts.update(word for word in words_of(text) if word.isascii() and word.isalpha() and len(word) > 1)
    return {word: count / len(keys) for word, count in counts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("indexes", type=Path, nargs="+", help="the index.sqlite of each project")
    projects = [shares_in(index) for index in parser.parse_args().indexes]
    spread = Counter(word for shares in projects for word in shares)
    per_million = {
        word: round(1e6 * sum(shares.get(word, 0) for shares in projects) / len(projects))
        for word, count in spread.items()
        if count >= _FEWEST_PROJECTS
    }
    commonest = sorted(per_million, key=lambda word: (-per_million[word], word))[:_WORDS]
    rows = ["word\tpassages in a million", *(f"{word}\t{per_million[word]}" for word in commonest)]
    WORDS_FILE.write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
