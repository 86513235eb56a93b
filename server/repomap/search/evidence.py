"""Gather all that bears on a question: the candidates, and the clues that point at some of them."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from repomap.descriptions.nearest import rows_of, word_scores
from repomap.index.passages import unsaved_passages
from repomap.index.snapshot import Snapshot
from repomap.index.word_index import WordIndex
from repomap.search import bm25
from repomap.search.bags import Bag, Vocabulary, vocabulary_of
from repomap.search.candidates import Candidate, Candidates
from repomap.search.described import SENTENCES, add_described, closeness
from repomap.search.exact import TYPE_KINDS, add_exact_matches
from repomap.search.locales import may_be_cited
from repomap.search.mentions import definitions_mentioned
from repomap.search.messages import MessageSource, sources_in
from repomap.search.places import CitedLine, places_of
from repomap.search.question import Question, spellings, telling_words
from repomap.search.scope import Scope
from repomap.search.verbatim import FEWEST_WORDS, verbatim_sources

FilesChangedFor = Callable[[Sequence[str]], Mapping[str, float]]

NEIGHBOURS = 100
_MEANING_SECONDS = 10  # a worker that hangs must not hold the answer up
_BRIDGED_CANDIDATES = 30
_BRIDGING_TERMS = 20
_REPORT_CANDIDATES = 100
_FILES_BY_WORDS = 20
_FILES_BY_CLUE = 8
_CHUNKS_PER_FILE = 8
_PLACES_BY_CLUE = 40
_HISTORY_TERMS = 20
_MOSTLY = 0.6
_WHOLE_FILE = 1 << 30


class Meaning(Protocol):
    """Search by vectors. Each vector has the key of its chunk."""

    def nearest(
        self, text: str, limit: int, *, among: Sequence[str] | None = None, as_passage: bool = False
    ) -> Future[list[tuple[str, float]]]: ...

    def similarities(
        self, text: str, keys: Sequence[str], unsaved: Mapping[str, str] | None = None, *, as_passage: bool = False
    ) -> Future[dict[str, float]]: ...

    def nearest_sentences(self, text: str, limit: int) -> Future[dict[str, float]]: ...


class Clue(NamedTuple):
    """Lines that something in the text points at."""

    path: str
    first: int
    last: int
    strength: float


@dataclass
class Evidence:
    snapshot: Snapshot
    question: Question
    words: WordIndex
    vocabulary: Vocabulary
    file_scores: dict[str, dict[str, float]]  # by the name of a bag
    candidates: list[Candidate] = field(default_factory=list)
    clues: dict[str, list[Clue]] = field(default_factory=lambda: defaultdict(list))
    frames: list[CitedLine] = field(default_factory=list)
    messages: list[MessageSource] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # what the question spells out, but nothing holds
    neighbour_cosines: list[float] = field(default_factory=list)  # best first; empty without vectors
    sentence_cosines: list[float] = field(default_factory=list)  # the same for the descriptions


def gather(
    snapshot: Snapshot,
    question: Question,
    scope: Scope,
    limit: int,
    meaning: Meaning | None,
    history: FilesChangedFor | None,
) -> Evidence:
    words = WordIndex(snapshot)
    among = None if scope.paths is None else words.vector_keys_in(scope.paths)
    text = question.text
    # The worker embeds the question while its words are looked up here.
    nearest = meaning.nearest(text, max(NEIGHBOURS, limit), among=among) if meaning and question.words else None
    sentences = meaning.nearest_sentences(text, SENTENCES) if meaning and nearest and rows_of(snapshot) else None
    vocabulary = vocabulary_of(question, words)
    bags = vocabulary.bags
    by_file = {"topics": bm25.as_topics(bags.words, words), "title": bags.title, "hints": bags.hints}
    file_scores = {name: bm25.file_scores(bag, words) for name, bag in by_file.items()}
    evidence = Evidence(snapshot, question, words, vocabulary, file_scores)

    candidates = Candidates(snapshot, words, scope)
    prefers_code = not (question.asked_role or question.welcome_roles or question.speaks_of_tests)
    candidates.add_best(bags.title or bags.words | bags.compounds, limit, prefers_code=prefers_code)
    candidates.add_unsaved(term for bag in bags for term in bag)
    if bags.glossary or bags.synonyms:
        bridged = _sum(bags.words, bags.glossary, bags.synonyms)
        telling = {term: bridged[term] for term in _heaviest(bridged, _BRIDGING_TERMS)}
        candidates.add_heaviest(telling, _BRIDGED_CANDIDATES)
    if question.hints:
        candidates.add_best(bags.hints, limit, prefers_code=True)
        _add_mentions(evidence, candidates, "hinted", " ".join(f"`{hint}`" for hint in question.hints))
    evidence.messages = _messages(snapshot, words, question)
    _add_places(evidence, candidates, "message", [place for source in evidence.messages for place in source.places])
    if question.paste:
        _add_pasted(evidence, candidates, history)
    else:
        evidence.missing = add_exact_matches(question, candidates, limit)
    if rows_of(snapshot):
        _add_descriptions(evidence, candidates, cosines_of(sentences))

    keys = sorted({candidate.chunk.key for candidate in candidates.values()} - {""})
    of_others = meaning.similarities(text, keys, unsaved_passages(snapshot)) if meaning and nearest else None
    if cosines := cosines_of(nearest):
        evidence.neighbour_cosines = list(cosines.values())
        candidates.add_stored(snapshot.stored.chunks_with_keys(list(cosines)))
        cosines = cosines_of(of_others) | cosines
        for chunk in snapshot.unsaved_chunks():
            if chunk.path in scope and cosines.get(chunk.key, -1) >= evidence.neighbour_cosines[-1]:
                candidates.add(chunk)
    evidence.candidates = [candidates[place] for place in sorted(candidates)]
    if not question.paste:
        evidence.candidates = _without_translations(evidence, scope)
    for candidate in evidence.candidates:
        candidate.cosine = cosines.get(candidate.chunk.key)
    return evidence


def cosines_of(reply: Future[list[tuple[str, float]]] | Future[dict[str, float]] | None) -> dict[str, float]:
    """Return the worker's reply by key; nothing if it takes too long."""
    try:
        return dict(reply.result(_MEANING_SECONDS)) if reply else {}
    except TimeoutError:
        return {}


def _without_translations(evidence: Evidence, scope: Scope) -> list[Candidate]:
    """Return the candidates less other languages' texts, unless the question quotes them or is in their language."""
    snapshot, question, bag = evidence.snapshot, evidence.question, evidence.vocabulary.bags.words
    paths = {each.chunk.path for each in evidence.candidates}
    unwanted = {path for path in paths if not may_be_cited(snapshot, path, question.words.values())}
    if scope.paths is not None and unwanted == paths:  # the filter asks for them
        return evidence.candidates
    is_foreign = evidence.vocabulary.foreign_share > _MOSTLY

    def is_asked_for(each: Candidate) -> bool:
        held = [term for term in bag if f" {term} " in each.chunk.body_terms]
        is_in_its_language = is_foreign and len(held) > _MOSTLY * len(question.words)
        return "literal" in each.exact or is_in_its_language or not all(map(str.isascii, held))

    return [each for each in evidence.candidates if each.chunk.path not in unwanted or is_asked_for(each)]


def _messages(snapshot: Snapshot, words: WordIndex, question: Question) -> list[MessageSource]:
    paste = question.paste
    sources = sources_in(snapshot, paste.lines, 2) if paste else sources_in(snapshot, [question.text], 1)
    explained = {source.line for source in sources if source.words >= FEWEST_WORDS}
    lines = paste.output if paste else [] if question.quoted else [question.text]
    verbatim = verbatim_sources(snapshot, words, [line for line in lines if line not in explained])
    return sorted(sources + verbatim, key=lambda source: -source.words)


def _add_pasted(evidence: Evidence, candidates: Candidates, history: FilesChangedFor | None) -> None:
    paste, bags, snapshot = evidence.question.paste, evidence.vocabulary.bags, candidates.snapshot
    assert paste is not None
    evidence.frames = places_of(snapshot, paste.frames)
    _add_places(evidence, candidates, "frame", evidence.frames)
    _add_mentions(evidence, candidates, "mentioned", paste.body)
    _add_mentions(evidence, candidates, "titled", paste.title)
    everything = _sum(bags.words, bags.compounds, bags.title)
    titled = spellings(telling_words(paste.title), _HISTORY_TERMS)  # commits also have words that the code lacks
    changed = history(list({**titled, **dict.fromkeys(_heaviest(everything, _HISTORY_TERMS))})) if history else {}
    evidence.clues["changed"] = [Clue(path, 1, _WHOLE_FILE, strength) for path, strength in changed.items()]

    by_words = bm25.file_scores(bags.words, evidence.words), evidence.file_scores["title"]
    files = [path for scores in by_words for path in _heaviest(scores, _FILES_BY_WORDS)]
    for clues in evidence.clues.values():
        strongest = {clue.path: clue.strength for clue in sorted(clues, key=lambda clue: clue.strength)}
        files += _heaviest(strongest, _FILES_BY_CLUE)
    room: dict[str, int] = defaultdict(int)
    for path in files:  # a file that more kinds of evidence point at gets a closer look
        room[path] += _CHUNKS_PER_FILE // 2
    candidates.add_heaviest(everything, _REPORT_CANDIDATES, room)


def _add_descriptions(evidence: Evidence, candidates: Candidates, cosines: Mapping[str, float]) -> None:
    evidence.sentence_cosines = list(cosines.values())
    by_words = word_scores(evidence.snapshot, evidence.vocabulary.bags.title or evidence.question.words)
    for name, scores in {"sentence by words": by_words, "sentence by meaning": closeness(cosines)}.items():
        evidence.clues[name] = [Clue(n.path, n.line, n.line, n.score) for n in add_described(candidates, scores)]


def _add_places(evidence: Evidence, candidates: Candidates, name: str, places: Sequence[CitedLine]) -> None:
    evidence.clues[name] = [Clue(place.path, place.line, place.line, place.strength) for place in places]
    for place in places[:_PLACES_BY_CLUE]:
        candidates.add_at(place.path, place.line)


def _add_mentions(evidence: Evidence, candidates: Candidates, name: str, text: str) -> None:
    mentions = definitions_mentioned(candidates.snapshot, evidence.words, text)
    for path, symbol, strength in mentions:
        kind = "type" if symbol.kind in TYPE_KINDS else "function"
        evidence.clues[f"{name} {kind}"].append(Clue(path, symbol.start_line, symbol.end_line, strength))
    for mention in sorted(mentions, key=lambda mention: -mention.strength)[:_PLACES_BY_CLUE]:
        candidates.add_at(mention.path, mention.symbol.name_line)


def _sum(*bags: Bag) -> Bag:
    total: Bag = defaultdict(float)
    for bag in bags:
        for term, weight in bag.items():
            total[term] += weight
    return total


def _heaviest(weights: Mapping[str, float], most: int) -> list[str]:
    return heapq.nsmallest(most, weights, key=lambda key: (-weights[key], key))
