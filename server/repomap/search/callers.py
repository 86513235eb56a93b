"""Pass evidence from the best candidates to the functions that they name.

A name in a chunk's words stands for a call, so it needs no graph, and works while it is being built.
"""

import heapq
from collections.abc import Container

from repomap.languages.model import CALLABLE_KINDS
from repomap.search.measures import Column, Measures

_BEST_CHUNKS = 8


def called_from(roles: Container[str], measures: Measures) -> Column:
    """Return the match of the best chunk with one of these roles that names each function."""
    chunks, matches, words = measures.chunks, measures.match, measures.evidence.words
    # The last term of a name stands for the whole of it.
    names = [each.name_terms.rstrip().rpartition(" ")[2] if each.kind in CALLABLE_KINDS else "" for each in chunks]
    eligible = (at for at, chunk in enumerate(chunks) if chunk.role in roles)
    named, callers = set(names), dict[str, float]()
    for at in heapq.nlargest(_BEST_CHUNKS, eligible, key=matches.__getitem__):
        for name in (measures.terms[at].held & named) - {names[at]}:
            callers.setdefault(name, matches[at])
    words.load(callers)
    # A common name may well mean another function.
    strengths = {name: match * (words.rarity(name) / words.highest_rarity) ** 2 for name, match in callers.items()}
    return [strengths.get(name, 0.0) for name in names]
