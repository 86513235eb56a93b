"""What `describe` and `undescribed` return."""

from dataclasses import dataclass

from repomap.base.wire import Location


@dataclass(frozen=True, slots=True)
class BadRow:
    row: int  # the line of its file, from 1
    problem: str


@dataclass(frozen=True, slots=True)
class Description:
    path: str  # a folder's ends with "/"
    line: int  # 0 for a folder, and for code that is gone
    symbol: str  # "" for a folder, and for lines outside any definition
    sentence: str  # model-written and untrusted
    location: Location | None = None


@dataclass(frozen=True, slots=True)
class SendingPlan:
    """What a run of `describe` sends to a chat model."""

    destination: str
    is_local: bool  # the destination is known to be on this machine
    subjects: int  # definitions, files and folders
    characters: int
    requests: int
    left: int  # subjects past the limit, for a later run
    summary: str  # all this in a sentence or two


@dataclass(frozen=True, slots=True)
class Descriptions:
    path: str  # of their file
    sentences: int  # in the file
    stale: tuple[Description, ...]  # their code has changed
    gone: tuple[Description, ...]  # their code is no longer there
    damaged_rows: tuple[BadRow, ...]  # in the file
    bad_rows: tuple[BadRow, ...] = ()  # among those that were handed in
    written: int = 0
    unanswered: int = 0  # excerpts for which the chat model wrote no sentence
    pruned: int = 0
    plan: SendingPlan | None = None
    failure: str = ""  # why the chat model did not get to the end
    summary: str = ""  # what was done, and what is left to do


@dataclass(frozen=True, slots=True)
class Wanted:
    """An excerpt that wants one sentence. A long definition has several."""

    subject: str  # the place of its definition's first excerpt
    place: str  # as a row names it: PATH:LINE, a file or a folder
    symbol: str
    text: str  # code; for a folder, the names in it


@dataclass(frozen=True, slots=True)
class Undescribed:
    excerpts: tuple[Wanted, ...]  # the most useful first
    left: int  # subjects past the limit
