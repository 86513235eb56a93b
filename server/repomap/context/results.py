"""What the map, the outline, a slice of context and an explanation return."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Literal

from repomap.base.wire import Location
from repomap.search.results import Answer

Tier = Literal["anchor", "guardrails", "deep"]
# Given messages with `role` and `content`, it yields the reply in pieces, or raises ChatError.
ChatModel = Callable[[Sequence[dict[str, str]]], Generator[str, None, None]]


class ChatError(Exception):
    """A whole sentence for the user."""


@dataclass(frozen=True, slots=True)
class Map:
    markdown: str
    path: str  # of the file that its links start from
    uri: str
    exists: bool
    current: bool  # the file holds this text
    notice: str = ""


@dataclass(frozen=True, slots=True)
class Outline:
    text: str
    tokens: int  # of `text`, estimated
    files: int
    symbols: int
    omitted_files: int
    omitted_symbols: int


@dataclass(frozen=True, slots=True)
class ContextSlice:
    markdown: str
    tier: Tier
    tokens: int  # of `markdown`, estimated
    found: bool  # False: the task matches nothing, and `markdown` says so
    omitted: int  # entries of this tier that did not fit


@dataclass(frozen=True, slots=True)
class Citation:
    path: str
    start_line: int
    end_line: int
    location: Location


@dataclass(frozen=True, slots=True)
class Explanation(Answer):
    answer: str = ""  # Markdown
    citations: tuple[Citation, ...] = ()  # the best first; each lies within an excerpt that the model was given
    reason: str = ""  # why there is no answer, or why it is cut short
    dropped_citations: int = 0
