"""Put first the lines that a program's output points at. Inside a longer report, they are only evidence."""

import dataclasses
from collections.abc import Iterator, Sequence

from repomap.index.snapshot import Snapshot
from repomap.resolve.current import routes_serving
from repomap.search.candidates import Candidate
from repomap.search.evidence import Evidence
from repomap.search.messages import MessageSource
from repomap.search.places import CitedLine
from repomap.search.routes import matching_routes
from repomap.search.scope import Scope

_PINNED_SCORE = 2_000.0
_SHORTEST_LABEL_WORDS = 3


def with_pins(snapshot: Snapshot, evidence: Evidence, scope: Scope, ranked: Sequence[Candidate]) -> list[Candidate]:
    """Return the pinned lines and then `ranked`, in which a chunk with a frame or a message lands on that line."""
    quoted = [source for source in evidence.messages if _is_quoted(source, evidence)]
    messages = [place for source in quoted for place in source.places]
    places = [_by_message(frame, messages) for frame in evidence.frames] + messages
    paste = evidence.question.paste
    pinned = places[: len(evidence.frames)]
    printed = [source for source in quoted if not paste or source.line in paste.output]
    if paste and paste.is_prose:
        pinned = []
    else:
        text = "\n".join(paste.lines) if paste else evidence.question.text.replace('"/"', "/")
        handlers = matching_routes(snapshot, text, in_passing=False)
        # A string that resembles the request, such as the line that registers its route, did not print it.
        late = [source for source in printed if handlers and (not paste or routes_serving(snapshot, source.line))]
        pinned += [place for source in printed if source not in late for place in source.places]
        pinned += [CitedLine(path, symbol.name_line, f"serves {symbol.route}") for path, symbol in handlers]
        pinned += [place for source in late for place in source.places]
    landed = (dataclasses.replace(each, place=_place_in(each, places)) for each in ranked) if places else ranked
    return [*_pinned(snapshot, [place for place in pinned if place.path in scope]), *landed]


def _is_quoted(source: MessageSource, evidence: Evidence) -> bool:
    """Return whether the text quotes the message. A short question in the code's words equals some label by chance."""
    question = evidence.question
    if question.paste:
        return True
    if question.is_quotation or (question.quoted and evidence.missing):
        return bool(evidence.missing)
    if question.quoted and source.is_translation:
        return True
    if source.words < _SHORTEST_LABEL_WORDS:
        return source.is_translation and evidence.vocabulary.foreign_share > 0.5
    return source.share > 0.7 or source.words > 5


def _by_message(frame: CitedLine, messages: Sequence[CitedLine]) -> CitedLine:
    """Return the frame on the line of its error's message, if only its function is known."""
    inside = (each for each in messages if each.path == frame.path and frame.line <= each.line <= frame.search_until)
    return frame._replace(line=next(inside, frame).line)


def _place_in(candidate: Candidate, places: Sequence[CitedLine]) -> CitedLine | None:
    chunk = candidate.chunk
    return next((p for p in places if p.path == chunk.path and chunk.start_line <= p.line <= chunk.end_line), None)


def _pinned(snapshot: Snapshot, places: Sequence[CitedLine]) -> Iterator[Candidate]:
    for position, place in enumerate(places):
        if chunk := snapshot.chunk_near(place.path, place.line):
            yield Candidate(chunk, place=place, score=_PINNED_SCORE - position)
