"""From a question to its hits: gather candidates, measure them, rank them."""

from concurrent.futures import Future
from dataclasses import dataclass

from repomap.index.snapshot import Snapshot
from repomap.search import signals
from repomap.search.absence import absence
from repomap.search.candidates import by_words, keys_in
from repomap.search.exact import add_exact_matches
from repomap.search.hits import hits_for
from repomap.search.question import read_question
from repomap.search.ranking import rank
from repomap.search.results import Hit
from repomap.search.scope import Scope
from repomap.search.statistics import Statistics
from repomap.search.surroundings import measure_surroundings
from repomap.semantic import SemanticClient

NEIGHBOURS = 100
_MEANING_SECONDS = 10  # a worker that hangs must not hold the answer up


@dataclass(frozen=True)
class Findings:
    hits: tuple[Hit, ...]
    used_meaning: bool
    absence: str = ""  # why the hits are only leads


def search(
    snapshot: Snapshot, meaning: SemanticClient | None, text: str, limit: int, scope: Scope, model: str = ""
) -> Findings:
    """Without `meaning`, by words alone. `model` names the model once the vectors are there, to judge absence by."""
    question = read_question(text)
    if not question.terms and not question.quoted:
        question = read_question(f'"{text}"')  # only punctuation, such as =>
    # The worker embeds the question while the words are looked up here.
    nearest = (
        meaning.nearest(text, max(NEIGHBOURS, limit), among=keys_in(snapshot, scope))
        if meaning and question.terms
        else None
    )
    statistics = Statistics(snapshot, (*question.terms, *question.compounds))
    prefers_code = not (question.asked_role or question.is_how_to)
    candidates = by_words(snapshot, statistics, scope, limit, prefers_code=prefers_code)
    missing = add_exact_matches(snapshot, question, scope, candidates)
    keys = sorted({candidate.chunk.key for candidate in candidates.values()} - {""})
    of_word_matches = meaning.similarities(text, keys) if meaning and nearest else None
    signals.measure_words(candidates.values(), question, statistics)
    measured = len(candidates)

    cosines = neighbours(nearest)
    candidates.add_stored(snapshot, scope, snapshot.stored.chunks_with_keys(list(cosines)))
    found = list(candidates.values())
    signals.measure_words(found[measured:], question, statistics)
    signals.scale_words(found)
    known = neighbours(of_word_matches) | cosines if cosines else {}
    for candidate in found:
        candidate.cosine = known.get(candidate.chunk.key)
    signals.measure_meaning(found, list(cosines.values()))
    measure_surroundings(found, question, statistics)
    if cosines:
        signals.discount_foreign_words(found, question, statistics)
    hits = hits_for(snapshot, rank(found, question), question, statistics.weight, limit)
    if missing:
        return Findings(hits, bool(cosines), f'Not found in the index: "{missing[0]}" occurs nowhere.')
    return Findings(hits, bool(cosines), absence(found, question, statistics, model if cosines else ""))


def neighbours(nearest: Future[list[tuple[str, float]]] | Future[dict[str, float]] | None) -> dict[str, float]:
    try:
        return dict(nearest.result(_MEANING_SECONDS)) if nearest else {}
    except TimeoutError:
        return {}
