"""What a question names outright: definitions, routes, identifiers and quoted text."""

import re
from collections.abc import Iterator

from repomap.index.analysis import Chunk
from repomap.index.snapshot import Snapshot
from repomap.index.terms import WORD
from repomap.index.writing import fold
from repomap.languages.model import Symbol
from repomap.search.candidates import Candidate, Candidates
from repomap.search.question import QUALIFIER, Question
from repomap.search.routes import matching_routes
from repomap.search.scope import Scope

_MOST_DEFINITIONS = 40
_MOST_OCCURRENCES = 40
_MOST_CHECKED = 400
_TYPES = frozenset({"class", "interface", "struct", "enum", "type", "module"})
_PROMINENCE = dict.fromkeys(_TYPES, 1.0) | {"function": 0.8, "macro": 0.8, "section": 0.0, "test": 0.0}
_MEMBER_PROMINENCE = 0.4


def add_exact_matches(snapshot: Snapshot, question: Question, scope: Scope, candidates: Candidates) -> list[str]:
    """Mark or add the chunks that match exactly, and return what the question spells out but nothing holds."""
    for path, symbol in matching_routes(snapshot, question.text):
        if path in scope and (candidate := _candidate_at(snapshot, candidates, path, symbol.name_line)):
            candidate.defined = symbol
            candidate.signals["route"] = 1.0
    for name in dict.fromkeys((question.subject, *question.names) if question.subject else question.names):
        _add_definitions(snapshot, question, name, scope, candidates)

    literals = [*question.quoted, *(QUALIFIER.split(name)[-1] for name in question.identifiers)]
    if question.subject in question.names and not literals:
        literals.append(QUALIFIER.split(question.subject)[-1])
    has_route = any("route" in candidate.signals for candidate in candidates.values())
    missing = []
    for literal in dict.fromkeys(literals):
        found = list(_occurrences(snapshot, literal.removesuffix("()") or literal, scope))
        for chunk, line, fidelity in found:
            candidate = candidates.add(chunk)
            candidate.signals["literal"] = candidate.signals.get("literal", 0) + fidelity
            candidate.literal, candidate.literal_line = literal, line
        is_defined = any(c.defined and fold(c.defined.name) == fold(literal) for c in candidates.values())
        if not (found or is_defined or has_route):
            missing.append(literal)
    return missing


def _add_definitions(snapshot: Snapshot, question: Question, name: str, scope: Scope, candidates: Candidates) -> None:
    *owners, own = QUALIFIER.split(name)
    is_subject = name == question.subject
    found = []
    for path, symbol in snapshot.symbols_named(own):
        strength = _PROMINENCE.get(symbol.kind, _MEMBER_PROMINENCE)
        if owners and strength and _belongs_to(path, symbol, owners[-1]):
            strength = 1.0
        elif symbol.name != own:
            strength *= 0.5 if is_subject or name in question.identifiers else 0
        elif owners:
            strength *= 0.3
        elif not (is_subject or name in question.identifiers or symbol.kind in _TYPES):
            strength = 0
        if strength and path in scope:
            found.append((strength, path, symbol))
    found.sort(key=lambda entry: (snapshot.files[entry[1]].role != "code", -entry[0]))

    signal = "subject" if is_subject else "named"
    for strength, path, symbol in found[:_MOST_DEFINITIONS]:
        candidate = _candidate_at(snapshot, candidates, path, symbol.name_line)
        if candidate and strength > candidate.signals.get(signal, 0):
            candidate.signals[signal] = strength
            candidate.defined = symbol


def _belongs_to(path: str, symbol: Symbol, owner: str) -> bool:
    return fold(owner) in re.split(r"[./]", fold(f"{path}/{symbol.qualified_name}"))[:-1]


def _candidate_at(snapshot: Snapshot, candidates: Candidates, path: str, line: int) -> Candidate | None:
    chunk = snapshot.chunk_at(path, line)
    return candidates.add(chunk) if chunk else None


def _occurrences(snapshot: Snapshot, literal: str, scope: Scope) -> Iterator[tuple[Chunk, int, float]]:
    """Chunks that hold `literal`, ignoring case and the amount of white space; as written counts for more."""
    pattern = re.compile(r"\s+".join(map(re.escape, literal.split())), re.IGNORECASE)
    count = 0
    for source in (_by_index, _by_scan):
        for chunk in source(snapshot, literal, scope):
            text = "\n".join(snapshot.lines(chunk.path)[chunk.start_line - 1 : chunk.end_line])
            if match := pattern.search(text):
                at = text.find(literal)
                yield chunk, chunk.start_line + text.count("\n", 0, at if at >= 0 else match.start()), 1 - (at < 0) / 4
                count += 1
                if count >= _MOST_OCCURRENCES:
                    return
        if count:
            return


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
