"""What a question names outright: definitions, routes, identifiers and quoted text."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator

from repomap.index.analysis import Chunk
from repomap.index.snapshot import Snapshot
from repomap.index.terms import WORD, terms_of
from repomap.index.writing import fold
from repomap.languages.model import Symbol
from repomap.search.candidates import Candidate, Candidates
from repomap.search.question import QUALIFIER, Question
from repomap.search.routes import matching_routes
from repomap.search.scope import Scope

_MOST_DEFINITIONS = 40
_MOST_OCCURRENCES = 25
_MOST_CHECKED = 400
_TYPES = frozenset({"class", "interface", "struct", "enum", "type", "module"})
_PROMINENCE = dict.fromkeys(_TYPES, 1.0) | {"function": 0.8, "macro": 0.8, "module": 0.8, "section": 0.0, "test": 0.0}
_MEMBER_PROMINENCE = 0.5
_MAIN_DEFINITION = 0.03  # among namesakes and the parts of a partial class, the longest is the one that is meant


def add_exact_matches(snapshot: Snapshot, question: Question, scope: Scope, candidates: Candidates) -> list[str]:
    """Mark or add the chunks that match exactly, and return what the question spells out but nothing holds."""
    for path, symbol in matching_routes(snapshot, question.text):
        if path in scope and (candidate := _candidate_at(snapshot, candidates, path, symbol.name_line)):
            candidate.defined = symbol
            candidate.signals["route"] = 1.0
    for name in dict.fromkeys((question.subject, *question.names) if question.subject else question.names):
        _add_definitions(snapshot, question, name, scope, candidates)

    identifiers = [*question.identifiers, *({question.subject} & set(question.names))]
    literals = dict.fromkeys((QUALIFIER.split(name)[-1] for name in identifiers), "identifier")
    if question.subject:
        literals = dict.fromkeys(literals, "literal")
    literals |= dict.fromkeys((text.removesuffix("()") or text for text in question.quoted), "literal")
    defined = {fold(candidate.defined.name) for candidate in candidates.values() if candidate.defined}
    has_route = any("route" in candidate.signals for candidate in candidates.values())
    missing = []
    for literal, signal in literals.items():
        is_defined = fold(literal) in defined
        is_held = _add_occurrences(snapshot, literal, signal, scope, candidates, scan=not (is_defined or has_route))
        if not (is_held or is_defined or has_route or _names_a_file(snapshot, literal)):
            missing.append(literal)
    return missing


def _add_definitions(snapshot: Snapshot, question: Question, name: str, scope: Scope, candidates: Candidates) -> None:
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
        elif not (is_subject or name in question.identifiers or symbol.kind in _TYPES):
            strength = 0
        if strength and path in scope:
            lines = symbol.end_line - symbol.start_line + 1
            found.append((strength * (1 + _MAIN_DEFINITION * math.log(lines)), path, symbol))
    found.sort(key=lambda entry: (snapshot.files[entry[1]].role != "code", -entry[0]))

    # A plain word that stands alone may be meant as a name, or as a topic.
    signal, scale = ("subject", 1) if is_subject and name in question.names else ("named", 1 + is_subject)
    for strength, path, symbol in found[:_MOST_DEFINITIONS]:
        candidate = _candidate_at(snapshot, candidates, path, symbol.name_line)
        if candidate and scale * strength > candidate.signals.get(signal, 0):
            candidate.signals[signal] = scale * strength
            candidate.defined = symbol


def _belongs_to(path: str, symbol: Symbol, owner: str) -> bool:
    return fold(owner) in re.split(r"[./]", fold(f"{path}/{symbol.qualified_name}"))[:-1]


def _candidate_at(snapshot: Snapshot, candidates: Candidates, path: str, line: int) -> Candidate | None:
    chunk = snapshot.chunk_at(path, line)
    return candidates.add(chunk) if chunk else None


def _names_a_file(snapshot: Snapshot, literal: str) -> bool:
    return any(literal in path for path in snapshot.files)


def _add_occurrences(
    snapshot: Snapshot, literal: str, signal: str, scope: Scope, candidates: Candidates, *, scan: bool
) -> bool:
    """Mark the chunks that hold `literal`, ignoring case and the amount of white space. As written counts for more."""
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
                candidate.signals[signal] = candidate.signals.get(signal, 0) + (1 if as_written >= 0 else 0.7)
                candidate.literal = literal
                candidate.literal_line = chunk.start_line + text.count("\n", 0, max(as_written, match.start()))

    mark(known, len(known))
    if len(held) < _MOST_OCCURRENCES:
        mark(_by_index(snapshot, literal, scope), _MOST_OCCURRENCES)
    if scan and not held:
        mark(_by_scan(snapshot, literal, scope), _MOST_OCCURRENCES)
    return bool(held)


def _by_index(snapshot: Snapshot, literal: str, scope: Scope) -> list[Chunk]:
    found = snapshot.chunks_mentioning(literal, _MOST_CHECKED if scope.paths is None else -1)
    return [chunk for chunk in found if chunk.path in scope]


def _by_scan(snapshot: Snapshot, literal: str, scope: Scope) -> Iterator[Chunk]:
    """For text that starts inside a word, or has none. Slower, but "it occurs nowhere" has to be true."""
    # LIKE ignores case in ASCII only, so any other letter matches anything here.
    pieces = re.findall(r"[!-~]+", literal) if WORD.search(literal) else literal.split()
    like = "%" + "%".join(re.sub(r"([%_\\])", r"\\\1", piece) for piece in sorted(pieces, key=len)[-1:]) + "%"
    rows = snapshot.stored.rows(
        r"SELECT path FROM files JOIN contents ON id = file_id WHERE text LIKE ? ESCAPE '\' "
        "ORDER BY role != 'code', path",
        like,
    )
    words = literal.lower().split()
    for path in dict.fromkeys([*snapshot.buffers, *(path for (path,) in rows)]):
        if path in scope and path in snapshot.files:
            text = snapshot.text(path).lower()
            if all(word in text for word in words):
                yield from snapshot.chunks(path)
