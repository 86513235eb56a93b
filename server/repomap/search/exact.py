"""What a question names outright: definitions, routes, identifiers and quoted text."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator

from repomap.index.analysis import Chunk
from repomap.index.snapshot import Snapshot
from repomap.index.terms import fold, terms_of
from repomap.languages.model import Symbol
from repomap.search.candidates import Candidates
from repomap.search.question import QUALIFIER, Question
from repomap.search.routes import matching_routes
from repomap.search.scope import Scope

_MOST_DEFINITIONS = 40
_MOST_OCCURRENCES = 25
_MOST_CHECKED = 400
TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "type", "module"})
_PROMINENCE = dict.fromkeys(TYPE_KINDS, 1.0) | {
    "function": 0.8,
    "macro": 0.8,
    "module": 0.8,
    "section": 0.0,
    "test": 0.0,
}
_MEMBER_PROMINENCE = 0.5
_MAIN_DEFINITION = (
    0.03  # among definitions of one name and the parts of a partial class, the longest is the one that is meant
)


def add_exact_matches(question: Question, candidates: Candidates, limit: int) -> list[str]:
    """Mark or add the chunks that match exactly, and return what the question spells out but nothing holds."""
    snapshot = candidates.snapshot
    for path, symbol in matching_routes(snapshot, question.text):
        if candidate := candidates.add_at(path, symbol.name_line):
            candidate.defined = symbol
            candidate.exact["route"] = 1.0
    for name in dict.fromkeys((question.subject, *question.names) if question.subject else question.names):
        _add_definitions(question, name, candidates)

    identifiers = [*question.identifiers, *({question.subject} & set(question.names))]
    literals = dict.fromkeys((QUALIFIER.split(name)[-1] for name in identifiers), "identifier")
    if question.subject:
        literals = dict.fromkeys(literals, "literal")
    if question.is_quotation:
        literals = {}
    literals |= dict.fromkeys((text.removesuffix("()") or text for text in question.quoted), "literal")
    defined = {fold(candidate.defined.name) for candidate in candidates.values() if candidate.defined}
    has_route = any("route" in candidate.exact for candidate in candidates.values())
    missing = []
    for literal, signal in literals.items():
        is_defined = fold(literal) in defined and not question.is_quotation
        most = max(_MOST_OCCURRENCES, limit)
        is_held = _add_occurrences(literal, signal, candidates, most, scan=not (is_defined or has_route))
        if not (is_held or is_defined or has_route or _names_a_file(snapshot, literal)):
            missing.append(literal)
    return missing


def _add_definitions(question: Question, name: str, candidates: Candidates) -> None:
    snapshot, scope = candidates.snapshot, candidates.scope
    *owners, own = QUALIFIER.split(name)
    is_subject = name == question.subject
    found = []
    for path, symbol in snapshot.symbols_named(own):
        strength = _PROMINENCE.get(symbol.kind, _MEMBER_PROMINENCE)
        if owners and strength and _belongs_to(path, symbol, owners[-1]):
            strength = 1.0 if symbol.name == own else 0.6
        elif symbol.name != own:
            strength *= 0.4 if is_subject or name in question.identifiers else 0
        elif owners:
            strength *= 0.3
        elif not (is_subject or name in question.identifiers or symbol.kind in TYPE_KINDS):
            strength = 0
        if strength and path in scope:
            lines = symbol.end_line - symbol.start_line + 1
            found.append((strength * (1 + _MAIN_DEFINITION * math.log(lines)), path, symbol))
    found.sort(key=lambda entry: (snapshot.files[entry[1]].role != "code", -entry[0]))

    # A plain word that stands alone may be meant as a name, or as a topic.
    signal, scale = ("subject", 1) if is_subject and name in question.names else ("named", 1 + is_subject)
    for strength, path, symbol in found[:_MOST_DEFINITIONS]:
        candidate = candidates.add_at(path, symbol.name_line)
        if candidate and scale * strength > candidate.exact.get(signal, 0):
            candidate.exact[signal] = scale * strength
            candidate.defined = symbol


def _belongs_to(path: str, symbol: Symbol, owner: str) -> bool:
    return fold(owner) in re.split(r"[./]", fold(f"{path}/{symbol.qualified_name}"))[:-1]


def _names_a_file(snapshot: Snapshot, literal: str) -> bool:
    return any(literal in path for path in snapshot.files)


def _add_occurrences(literal: str, signal: str, candidates: Candidates, most: int, *, scan: bool) -> bool:
    """Mark the chunks that hold `literal`, ignoring case and the amount of white space. As written counts for more."""
    snapshot, scope = candidates.snapshot, candidates.scope
    pattern = re.compile(r"\s+".join(map(re.escape, literal.split())), re.IGNORECASE)
    terms = [f" {term} " for term in terms_of(literal).split()]
    known = [c.chunk for c in candidates.values() if all(term in c.chunk.body_terms for term in terms)]
    held: set[Chunk] = set()

    def mark(chunks: Iterable[Chunk], most: int) -> None:
        for chunk in itertools.takewhile(lambda _: len(held) < most, chunks):
            text = "\n".join(snapshot.lines(chunk.path)[chunk.start_line - 1 : chunk.end_line])
            if chunk not in held and (match := pattern.search(text)):
                held.add(chunk)
                as_written = text.find(literal)
                candidate = candidates.add(chunk)
                candidate.exact[signal] = candidate.exact.get(signal, 0) + (1 if as_written >= 0 else 0.7)
                candidate.literal = literal
                candidate.literal_line = chunk.start_line + text.count("\n", 0, max(as_written, match.start()))

    mark(known, len(known))
    if len(held) < most:
        mark(_by_index(snapshot, literal, scope), most)
    if scan and not held:
        mark(_by_scan(snapshot, literal, scope), most)
    return bool(held)


def _by_index(snapshot: Snapshot, literal: str, scope: Scope) -> list[Chunk]:
    found = snapshot.chunks_mentioning(literal, _MOST_CHECKED if scope.paths is None else -1)
    return [chunk for chunk in found if chunk.path in scope]


def _by_scan(snapshot: Snapshot, literal: str, scope: Scope) -> Iterator[Chunk]:
    """Yield the chunks of the files that hold text which starts inside a word, or has none.

    It is slower, but "it occurs nowhere" has to be true.
    """
    words = literal.lower().split()
    for path in snapshot.files_containing(literal):
        if path in scope:
            text = snapshot.text(path).lower()
            if all(word in text for word in words):
                yield from snapshot.chunks(path)
