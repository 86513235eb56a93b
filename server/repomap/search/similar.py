"""Code like a given definition: near it in meaning, and sharing its rarer words."""

from collections import Counter

from repomap.base.errors import UnknownTargetError
from repomap.index.passage_text import passage_text
from repomap.index.snapshot import Snapshot
from repomap.index.terms import WORD, parts, stem
from repomap.search import signals
from repomap.search.candidates import by_words, keys_in
from repomap.search.hits import hits_for
from repomap.search.question import Question
from repomap.search.ranking import by_score
from repomap.search.scope import Scope
from repomap.search.statistics import Statistics
from repomap.search.where import NEIGHBOURS, Findings, neighbours
from repomap.semantic import SemanticClient

_MOST_WORDS_WEIGHED = 80
_TELLING_WORDS = 16
_OTHER_ROLE_PENALTY = 0.5


def search_like(
    snapshot: Snapshot, meaning: SemanticClient | None, path: str, line: int, limit: int, scope: Scope
) -> Findings:
    chunks = snapshot.chunks(path)
    if not chunks:
        raise UnknownTargetError(f"{path} has no code to compare.")
    source = min(chunks, key=lambda chunk: max(chunk.start_line - line, line - chunk.end_line, 0))
    symbol = snapshot.symbol_of(source)
    lines = snapshot.lines(path)[source.start_line - 1 : source.end_line]
    text = passage_text(path, source.role, symbol, lines)
    among = keys_in(snapshot, scope)
    most = max(NEIGHBOURS, limit)
    nearest = meaning.nearest(text, most, among=among, as_passage=True) if meaning and text else None

    question = _as_question(snapshot, "\n".join(lines))
    statistics = Statistics(snapshot, question.terms)
    candidates = by_words(snapshot, statistics, scope, limit, prefers_code=source.role == "code")
    cosines = neighbours(nearest)
    cosines.pop(source.key, None)
    candidates.add_stored(snapshot, scope, snapshot.stored.chunks_with_keys([*cosines, *filter(None, [source.key])]))
    found = [
        candidate
        for candidate in candidates.values()
        if candidate.chunk.path != path
        or (candidate.chunk != source and not (symbol and candidate.chunk.symbol == source.symbol))
    ]

    ranked = list(cosines.values())
    for candidate in found if ranked else ():
        is_copy = source.key and candidate.chunk.key == source.key
        candidate.cosine = ranked[0] if is_copy else cosines.get(candidate.chunk.key, ranked[-1])
    signals.measure_words(found, question, statistics)
    signals.scale_words(found)
    signals.measure_meaning(found, ranked)
    for candidate in found:
        likeness = candidate.signals["meaning"] + 1.5 * candidate.signals["words"]
        candidate.score = likeness - _OTHER_ROLE_PENALTY * (candidate.chunk.role != source.role)
    found.sort(key=by_score)
    hits = hits_for(snapshot, found, question, statistics.weight, limit)
    return Findings(hits, bool(cosines), "" if hits else "Nothing in the index is like it.")


def _as_question(snapshot: Snapshot, code: str) -> Question:
    """The words that mark this code out, among those that some other chunk has too."""
    words = [part for word in WORD.findall(code) for part in parts(word) if len(part) > 1]
    spelling = {stem(word): word for word in reversed(words)}
    counts = dict(Counter(map(stem, words)).most_common(_MOST_WORDS_WEIGHED))
    statistics = Statistics(snapshot, tuple(counts))
    shared = [term for term in counts if statistics.frequency[term] > 1]
    terms = sorted(shared, key=lambda term: -statistics.weight[term] * counts[term] ** 0.5)[:_TELLING_WORDS]
    return Question(code, tuple(terms), tuple(spelling[term] for term in terms), (), (), (), (), "")
