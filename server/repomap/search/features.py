"""The table of features. Each is a pure function that gives every candidate a value, mostly between 0 and 1."""

import heapq
import itertools
import math
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import lru_cache, partial

from repomap.files.roles import Role
from repomap.index.terms import terms_of
from repomap.search import bm25, callers
from repomap.search.evidence import Clue
from repomap.search.exact import TYPE_KINDS
from repomap.search.measures import Column, Measures

Feature = Callable[[Measures], Column]

_NEARBY_LINES = 15
_BEST_TITLES = 5
_CALLABLE_KINDS = frozenset({"function", "method", "constructor", "test", "section"})
_AUXILIARY = re.compile(
    r"(?i)(^|/)(migrat\w*|seed\w*|scripts?|tools?|contrib|third_?party|extern\w*|legacy|deprecated|compat|\.\w+)[/.]"
)
_PRESENTATION = re.compile(r"\.(html?|erb|hbs|twig|cshtml|razor|jinja2?|j2|vue|svelte|[jt]sx|s?css|a?xaml)$")
_SEPARATOR = re.compile(r"::|[./\\]")
_PATH_LIKE = re.compile(r"(?<![\w-])[\w-]++(?:(?:::|[./\\])[\w-]++)+")
_OF_A_CLASS = ("class", "struct", "interface", "method", "constructor")
_KINDS_BY_WORD = {"class": _OF_A_CLASS, "struct": _OF_A_CLASS, "function": ("function",), "method": ("method",)}

_terms_in_doc = lru_cache(maxsize=20_000)(terms_of)
_is_auxiliary = lru_cache(maxsize=20_000)(lambda path: bool(_AUXILIARY.search(path)))


def matched(bag: str, field: str, measures: Measures) -> Column:
    """Return one of the `bm25.Scores` of one bag."""
    column: Column = getattr(measures.scores[bag], field)
    return column


def file_matched(bag: str, measures: Measures) -> Column:
    scores = measures.evidence.file_scores[bag]
    return [scores.get(chunk.path, 0.0) for chunk in measures.chunks] if scores else []


def share_of_name(bag: str, measures: Measures) -> Column:
    """Return the share of each chunk's name that is in the bag."""
    said = frozenset(getattr(measures.evidence.vocabulary.bags, bag))
    return [len(terms.name & said) / (1 + len(terms.name)) for terms in measures.terms] if said else []


def file_name_said(measures: Measures) -> Column:
    question = measures.question  # the name may abbreviate a word that the code never spells out
    said = frozenset((*question.words, *question.compounds))
    return per_file(lambda path: bm25.name_share(path, said), measures) if said else []


def title_in_path(measures: Measures) -> Column:
    bag = measures.evidence.vocabulary.bags.title
    total = sum(bag.values())

    def share(path: str) -> float:
        return sum([weight for term, weight in bag.items() if term in bm25.terms_in_path(path)]) / total

    return per_file(share, measures) if bag else []


def path_mentioned(measures: Measures) -> Column:
    """Return which files the text names by two steps of their path, such as `db.models` or `query.py`."""
    question = measures.question
    text = "\n".join(question.paste.lines) if question.paste else question.text
    runs = (_SEPARATOR.split(run) for run in _PATH_LIKE.findall(text.lower()))
    pairs = {pair for steps in runs for pair in itertools.pairwise(steps)}

    def is_mentioned(path: str) -> bool:
        stem, extension = posixpath.splitext(path.lower())
        steps = stem.split("/")
        if steps[1:] and steps[-1] in bm25.NAMED_BY_FOLDER:
            steps.pop()
        return tuple(steps[-2:]) in pairs or (steps[-1], extension[1:]) in pairs

    return per_file(is_mentioned, measures) if pairs else []


def file_doc_matched(measures: Measures) -> Column:
    """Return the share of the question, or of a report's title, in what each file says about itself."""
    bags, files = measures.evidence.vocabulary.bags, measures.evidence.snapshot.files
    bag = bags.title or bags.words
    total = sum(bag.values()) or 1.0

    def share(path: str) -> float:
        doc = _terms_in_doc(files[path].doc)
        return sum([weight for term, weight in bag.items() if f" {term} " in doc]) / total

    return per_file(share, measures)


def phrases(measures: Measures) -> Column:
    """Return the share of the question, or of a report's title, whose words stand side by side in each chunk too."""
    question, bags = measures.question, measures.evidence.vocabulary.bags
    bag = bags.title or bags.words
    terms, total = terms_of(question.paste.title if question.paste else question.text).split(), sum(bag.values())
    pairs = {f" {a} {b} ": min(bag[a], bag[b]) / total for a, b in itertools.pairwise(terms) if a in bag and b in bag}
    if not pairs:
        return []
    return [sum([share for pair, share in pairs.items() if pair in chunk.body_terms]) for chunk in measures.chunks]


def phrases_of_report(measures: Measures) -> Column:
    """Return the weight of a report's pairs of words that stand side by side in each chunk too, against the best."""
    paste, bag = measures.question.paste, measures.evidence.vocabulary.bags.words
    said = itertools.pairwise(terms_of(paste.body).split() if paste else ())
    pairs = {(a, b): min(bag[a], bag[b]) for a, b in said if a in bag and b in bag and a != b}
    if not pairs:
        return []
    held = (pairs.keys() & itertools.pairwise(chunk.body_terms.split()) for chunk in measures.chunks)
    weights = [math.fsum(map(pairs.__getitem__, own)) for own in held]
    best = max(weights, default=0.0) or 1.0
    return [weight / best for weight in weights]


def meaning_nearby(measures: Measures) -> Column:
    """Return how close in meaning each chunk's neighbours are. One can be close by chance; two together seldom are."""
    meaning = measures.meaning
    nearby = [0.0] * len(meaning)
    for at, (above, below) in enumerate(itertools.pairwise(measures.chunks) if meaning else ()):
        if above.path == below.path and below.start_line - above.end_line < _NEARBY_LINES:
            nearby[at], nearby[at + 1] = max(nearby[at], meaning[at + 1]), max(0.0, meaning[at])
    return nearby


def named_by_tests(measures: Measures) -> Column:
    """Return how far each chunk is named like the best tests and docs, which are written in a user's words."""
    words, chunks, question = measures.scores["words"].relative, measures.chunks, measures.question
    if not words or question.paste:
        return []
    meaning = measures.meaning or [0.0] * len(words)
    prose = [(meaning[at] + 0.6 * words[at], at) for at, chunk in enumerate(chunks) if chunk.role in ("test", "doc")]
    support: dict[str, float] = defaultdict(float)
    for strength, at in heapq.nlargest(_BEST_TITLES, prose):
        for term in (measures.terms[at].name | _file_title(chunks[at].path)).difference(question.words):
            support[term] += max(0, strength) / 3
    if not support:
        return []

    def supported(terms: Collection[str]) -> float:
        return math.fsum([support[term] for term in terms if term in support]) / (1 + len(terms))

    files = per_file(lambda path: supported(_file_title(path)), measures)
    return [
        supported(own.name) + file if chunk.role == "code" else 0.0
        for chunk, own, file in zip(chunks, measures.terms, files, strict=True)
    ]


def clue_in_chunk(name: str, measures: Measures) -> Column:
    """Return the strength of the best clue that points at each chunk."""
    clues = _clues_by_file(name, measures)
    if not clues:
        return []
    return [
        max([c.strength for c in clues[path] if c.first <= last and first <= c.last], default=0.0)
        for path, first, last, *_ in measures.chunks
    ]


def clues_in_file(name: str, measures: Measures) -> Column:
    """Return the strength of all the clues that point into each chunk's file, with falling returns."""
    clues = _clues_by_file(name, measures)
    return per_file(lambda path: math.log1p(sum([clue.strength for clue in clues[path]])), measures) if clues else []


def exact(name: str, measures: Measures) -> Column:
    return [candidate.exact.get(name, 0.0) for candidate in measures.candidates]


def kind_spoken_of(measures: Measures) -> Column:
    """Return which chunks are of a kind that the question speaks of, as in "the method that …"."""
    words = () if measures.question.is_report else measures.question.words
    kinds = {kind for word in words for kind in _KINDS_BY_WORD.get(word, ())}
    return [chunk.kind in kinds for chunk in measures.chunks] if kinds else []


def tests_spoken_of(measures: Measures) -> Column:
    # The fit holds every weight near 0, and this one has to undo most of the cost of being a test.
    return [3 * (chunk.role == "test") for chunk in measures.chunks] if measures.question.speaks_of_tests else []


def branches(measures: Measures) -> Column:
    """Return how many decisions each chunk makes. Most questions are about one."""
    return [math.log1p(c.body_terms.count(" if ")) / 2 if c.role == "code" else 0.0 for c in measures.chunks]


def file_size(measures: Measures) -> Column:
    words = measures.evidence.words
    return per_file(lambda path: math.log1p(size.terms if (size := words.sizes.get(path)) else 0) / 8, measures)


def has_role(role: Role, measures: Measures) -> Column:
    """Return which chunks have a role; none, if the question wants that role."""
    question = measures.question
    is_wanted = role == question.asked_role or role in question.welcome_roles
    return [] if is_wanted else [chunk.role == role for chunk in measures.chunks]


def per_file(value: Callable[[str], float], measures: Measures) -> Column:
    values = {path: value(path) for path in measures.paths}
    return [values[chunk.path] for chunk in measures.chunks]


def _clues_by_file(name: str, measures: Measures) -> dict[str, list[Clue]]:
    clues = defaultdict(list)
    for clue in measures.evidence.clues.get(name, ()):
        clues[clue.path].append(clue)
    return clues


@lru_cache(maxsize=20_000)
def _file_title(path: str) -> frozenset[str]:
    joined, pieces = bm25.name_terms(path)
    return frozenset((joined, *pieces))


FEATURES: dict[str, Feature] = {
    "words: chunk": partial(matched, "words", "chunk"),
    "words: chunk, against the best": partial(matched, "words", "relative"),
    "words: held": partial(matched, "words", "held"),
    "words: share of the name": partial(share_of_name, "words"),
    "words: name": partial(matched, "words", "name"),
    "words: phrases": phrases,
    "words: phrases of a report": phrases_of_report,
    "words: file": partial(file_matched, "topics"),
    "words: file name": file_name_said,
    "words: file doc": file_doc_matched,
    "compounds: chunk, against the best": partial(matched, "compounds", "relative"),
    "exact: definition": partial(exact, "named"),
    "exact: identifier": partial(exact, "identifier"),
    "meaning: chunk": lambda measures: measures.meaning,
    "meaning: nearby": meaning_nearby,
    "tests: same names": named_by_tests,
    "callers: good code": partial(callers.called_from, ("code",)),
    "callers: good tests and docs": partial(callers.called_from, ("test", "example", "doc")),
    "spoken of: tests": tests_spoken_of,
    "spoken of: kind": kind_spoken_of,
    "glossary: chunk": partial(matched, "glossary", "chunk"),
    "glossary: chunk, against the best": partial(matched, "glossary", "relative"),
    "glossary: name": partial(matched, "glossary", "name"),
    "synonyms: chunk, against the best": partial(matched, "synonyms", "relative"),
    "synonyms: name": partial(matched, "synonyms", "name"),
    "hints: chunk": partial(matched, "hints", "chunk"),
    "hints: held": partial(matched, "hints", "held"),
    "hints: name": partial(matched, "hints", "name"),
    "hints: file": partial(file_matched, "hints"),
    "hints: function": partial(clue_in_chunk, "hinted function"),
    "descriptions: words": partial(clue_in_chunk, "sentence by words"),
    "descriptions: meaning": partial(clue_in_chunk, "sentence by meaning"),
    "descriptions: file": partial(clues_in_file, "sentence by meaning"),
    "title: share of the name": partial(share_of_name, "title"),
    "title: name": partial(matched, "title", "name"),
    "title: file": partial(file_matched, "title"),
    "title: path": title_in_path,
    "title: types in file": partial(clues_in_file, "titled type"),
    "mentions: function": partial(clue_in_chunk, "mentioned function"),
    "mentions: types in file": partial(clues_in_file, "mentioned type"),
    "mentions: path": path_mentioned,
    "frames: chunk": partial(clue_in_chunk, "frame"),
    "frames: file": partial(clues_in_file, "frame"),
    "messages: chunk": partial(clue_in_chunk, "message"),
    "history: file": partial(clues_in_file, "changed"),
    "shape: lines": lambda measures: [math.log(c.end_line - c.start_line + 1) / 4 for c in measures.chunks],
    "shape: distinct terms": lambda measures: [math.log1p(len(terms.held)) / 4 for terms in measures.terms],
    "shape: branches": branches,
    "shape: constructor": lambda measures: [chunk.kind == "constructor" for chunk in measures.chunks],
    "shape: function": lambda measures: [chunk.kind in _CALLABLE_KINDS for chunk in measures.chunks],
    "shape: type": lambda measures: [chunk.kind in TYPE_KINDS for chunk in measures.chunks],
    "shape: file size": file_size,
    "shape: depth": partial(per_file, lambda path: path.count("/") / 4),
    "role: auxiliary": partial(per_file, _is_auxiliary),
    "role: presentation": partial(per_file, lambda path: bool(_PRESENTATION.search(path))),
    "role: config": partial(has_role, "config"),
    "role: example": partial(has_role, "example"),
    "role: doc": partial(has_role, "doc"),
    "role: test": partial(has_role, "test"),
    "role: data": partial(has_role, "data"),
}
