"""The sections of a slice."""

from collections.abc import Iterable
from enum import Enum

from repomap.context.packing import Line
from repomap.context.wording import clipped

_ENTRY_CHARS = 400


class Section(Enum):
    SIGNATURES = "Signatures"
    ENTRIES = "Entry points"
    RULES = "Rules and decisions"
    DOCUMENTS = "Documents"
    TESTS = "Tests"
    INTERNALS = "Internals"
    DEPENDENTS = "Dependents"
    DEPENDENCIES = "Depends on"
    SOURCE = "Source"

    @property
    def heading(self) -> Line:
        return Line((1 + list(Section).index(self),), f"## {self.value}")

    def entries(self, texts: Iterable[str]) -> list[Line]:
        heading = self.heading
        return [
            Line((*heading.place, at), f"- {clipped(text, _ENTRY_CHARS)}", (heading,)) for at, text in enumerate(texts)
        ]
