"""What a search returns."""

from dataclasses import dataclass, field
from typing import Literal

from repomap.base.usage import Usage
from repomap.base.wire import Location

State = Literal["indexing", "embedding", "ready", "degraded", "failed"]


@dataclass(frozen=True, slots=True)
class Hit:
    path: str
    start_line: int
    end_line: int
    location: Location
    symbol: str  # qualified name of the definition or title of the section; "" between them
    kind: str
    language: str
    score: float  # orders the hits of one answer, and means nothing beyond it
    why: str
    preview: str  # a few whole lines around `location`
    preview_line: int
    users: tuple[Usage, ...] = ()


@dataclass(frozen=True, slots=True)
class Coverage:
    files: int
    chunks: int
    embedded: int  # chunks that were searched by meaning too
    embeddable: int  # chunks that get a vector; data and translations do not


@dataclass(frozen=True, slots=True)
class Answer:
    found: bool  # False: the hits are only the nearest leads
    hits: tuple[Hit, ...]
    coverage: Coverage
    state: State = "ready"
    notice: str = ""  # what the reader should know: not found, or an index that is still partial
    hints: tuple[str, ...] = field(default=(), kw_only=True)  # those that were used, a chat model's too
    sure: bool = field(default=False, kw_only=True)  # one of the first three hits is very likely right; implies `found`
    deep_follows: bool = field(default=False, kw_only=True)  # the user's settings say to ask again, with `deep`

    @property
    def before_leads(self) -> str:
        """What to print above the hits of an answer that is not sure."""
        return f"{self.notice}{' The nearest leads:' if self.hits else ''}"

    @property
    def wants_hints(self) -> bool:
        """Whether asking again with hints is the step that may help."""
        return bool(self.hits) and not (self.sure or self.hints)


@dataclass(frozen=True, slots=True)
class Governing:
    """The place in a document that rules or describes a symbol."""

    path: str
    line: int
    location: Location
    title: str  # of the section
    id: str  # such as ADR-0007, or ""


@dataclass(frozen=True, slots=True)
class SymbolHit:
    name: str
    qualified_name: str
    kind: str
    signature: str
    doc: str
    route: str
    language: str
    path: str
    start_line: int
    end_line: int
    location: Location
    score: float
    document: Governing | None = None
