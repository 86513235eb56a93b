"""The workspace's definitions that a report, or a list of hints, mentions by name."""

import re
from collections import Counter
from typing import NamedTuple

from repomap.index.snapshot import Snapshot
from repomap.index.terms import whole
from repomap.index.word_index import WordIndex
from repomap.languages.model import Symbol
from repomap.search.question import IDENTIFIER, QUALIFIER

_MOST_NAMES = 600
_MOST_DEFINITIONS = 25
_NAME = re.compile(r"(?P<before>[.`#]|::|->)?\b(?P<name>[^\W\d]\w+)(?P<after>[(`])?")
_PLAIN_WORD = 0.35


class Mention(NamedTuple):
    path: str
    symbol: Symbol
    strength: float  # up to 1, for a rare name that is written as code and defined once


def definitions_mentioned(snapshot: Snapshot, words: WordIndex, text: str) -> list[Mention]:
    """Return the definitions that `text` names. `Owner.name` counts in full, however many define the name."""
    as_code: dict[str, bool] = {}
    for match in _NAME.finditer(text):
        name = match["name"]
        if name in as_code or len(as_code) < _MOST_NAMES:
            looks_it = match["before"] or match["after"] or IDENTIFIER.search(name) or not name[1:].islower()
            as_code[name] = as_code.get(name, False) or bool(looks_it)
    found = snapshot.rare_definitions(as_code, _MOST_DEFINITIONS)
    counts = Counter(symbol.name for _, symbol in found)
    highest = words.highest_rarity
    mentions = []
    for path, symbol in found:
        owner = QUALIFIER.split(symbol.qualified_name)[-2:-1]
        strength = words.rarity(whole(symbol.name)) / highest * (1 if as_code[symbol.name] else _PLAIN_WORD)
        if owner and f"{owner[0]}.{symbol.name}" in text:
            strength = 1.0
        elif not (owner and owner[0] in as_code):
            strength /= counts[symbol.name] ** 0.5
        mentions.append(Mention(path, symbol, strength))
    return mentions
