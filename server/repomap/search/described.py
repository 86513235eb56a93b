"""Lead a question to code through the workspace's model-written descriptions."""

import math
from collections.abc import Mapping

from repomap.descriptions.nearest import Nearby, nearest
from repomap.search.candidates import Candidates

SENTENCES = 50
_MOST_CANDIDATES = 30
_STALE = 0.5  # the weight of a sentence whose code has changed since it was written
_TELLING = 0.55  # a weaker match is no reason to give for a hit


def add_described(candidates: Candidates, scores: Mapping[str, float]) -> list[Nearby]:
    """Add the chunks whose sentences have the best `scores`, which are about 1 for a close match."""
    found = []
    for near in nearest(candidates.snapshot, scores, _MOST_CANDIDATES, candidates.scope.paths):
        if near.line and (candidate := candidates.add_at(near.path, near.line)):
            found.append(near._replace(score=near.score * (_STALE if near.is_stale else 1)))
            if near.score > (candidate.description.score if candidate.description else _TELLING):
                candidate.description = near
    return found


def closeness(cosines: Mapping[str, float]) -> dict[str, float]:
    """Return about 1 for the nearest sentences and 0 for the farthest. Being the nearest of a few says little."""
    if not cosines:
        return {}
    best, floor = sorted(cosines.values())[-3:], min(cosines.values())
    span = max(sum(best) / len(best) - floor, 1e-3)
    trust = math.log(len(cosines), SENTENCES)
    return {sentence: trust * min(2.0, (cosine - floor) / span) for sentence, cosine in cosines.items()}
