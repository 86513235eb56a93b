"""Code like a given definition: near it in meaning, and sharing its rarer words."""

from collections import Counter

from repomap.base.errors import UnknownTargetError
from repomap.index.passage_text import passage_text
from repomap.index.passages import unsaved_passages
from repomap.index.snapshot import Snapshot
from repomap.index.terms import WORD, parts, stem
from repomap.index.word_index import WordIndex
from repomap.search.bags import Bags, Vocabulary
from repomap.search.candidates import Candidates
from repomap.search.evidence import NEIGHBOURS, Evidence, Meaning, cosines_of
from repomap.search.hits import hits_for
from repomap.search.measures import Measures
from repomap.search.question import Question, spellings
from repomap.search.ranking import best_first
from repomap.search.scope import Scope
from repomap.search.where import Findings

_MOST_WORDS_WEIGHED = 80
_TELLING_WORDS = 16
_WORDS_WEIGHT = 3.0
_OTHER_ROLE_PENALTY = 0.5


def search_like(
    snapshot: Snapshot, meaning: Meaning | None, path: str, line: int, limit: int, scope: Scope
) -> Findings:
    source = snapshot.chunk_near(path, line)
    if source is None:
        raise UnknownTargetError(f"{path} has no code to compare.")
    symbol = snapshot.symbol_of(source)
    lines = snapshot.lines(path)[source.start_line - 1 : source.end_line]
    text = passage_text(path, source.role, symbol, lines)
    words = WordIndex(snapshot)
    among = None if scope.paths is None else words.vector_keys_in(scope.paths)
    nearest = meaning.nearest(text, max(NEIGHBOURS, limit), among=among, as_passage=True) if meaning and text else None

    question = Question(text, _marking_words(words, "\n".join(lines)))
    bag = {term: words.rarity(term) for term in question.words}
    candidates = Candidates(snapshot, words, scope)
    candidates.add_best(bag, limit, prefers_code=source.role == "code")
    candidates.add_unsaved(bag)
    cosines = cosines_of(nearest)
    cosines.pop(source.key, None)
    candidates.add_stored(snapshot.stored.chunks_with_keys([*cosines, *filter(None, [source.key])]))
    found = [
        candidate
        for candidate in candidates.values()
        if candidate.chunk.path != path
        or (candidate.chunk != source and not (symbol and candidate.chunk.symbol == source.symbol))
    ]

    ranked = list(cosines.values())
    if meaning and ranked and (unsaved := unsaved_passages(snapshot)):
        cosines = cosines_of(meaning.similarities(text, [], unsaved, as_passage=True)) | cosines
    for candidate in found if ranked else ():
        is_copy = source.key and candidate.chunk.key == source.key
        candidate.cosine = ranked[0] if is_copy else cosines.get(candidate.chunk.key, ranked[-1])
    vocabulary = Vocabulary(Bags(words=bag), dict(question.words))
    measures = Measures(Evidence(snapshot, question, words, vocabulary, {}, found, neighbour_cosines=ranked))
    measures.mark_close()
    none = [0.0] * len(found)
    for each, close, shared in zip(
        found, measures.meaning or none, measures.scores["words"].relative or none, strict=True
    ):
        each.score = close + _WORDS_WEIGHT * shared - _OTHER_ROLE_PENALTY * (each.chunk.role != source.role)
    hits = hits_for(snapshot, best_first(found), vocabulary, limit)
    return Findings(hits, bool(cosines), "" if hits else "Nothing in the index is like it.")


def _marking_words(words: WordIndex, code: str) -> dict[str, str]:
    """Return the words that mark this code out, by their stems, among those that some other chunk has too."""
    said = [part for word in WORD.findall(code) for part in parts(word) if len(part) > 1]
    spelling = spellings(said, len(said))
    counts = dict(Counter(map(stem, said)).most_common(_MOST_WORDS_WEIGHED))
    shared = [term for term in counts if words.frequency(term) > 1]
    terms = sorted(shared, key=lambda term: -words.rarity(term) * counts[term] ** 0.5)[:_TELLING_WORDS]
    return {term: spelling[term] for term in terms}
