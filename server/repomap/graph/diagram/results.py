"""What a diagram holds."""

from dataclasses import dataclass
from typing import Literal

from repomap.base.wire import Location
from repomap.graph.file_graph import ImportCoverage


@dataclass(frozen=True, slots=True)
class Import:
    from_: str
    to: str
    line: int
    kind: str
    location: Location


@dataclass(frozen=True, slots=True)
class Module:
    id: str  # of its Mermaid node
    path: str  # "." for the workspace's top folder
    label: str
    kind: Literal["folder", "file"]
    files: int
    location: Location  # for a folder, the file that the rest imports most
    test: bool  # it holds only tests or examples


@dataclass(frozen=True, slots=True)
class ModuleEdge:
    id: str  # of its Mermaid edge
    from_: str
    to: str
    count: int  # of file-to-file edges; `imports` may hold fewer
    type_only: bool
    test_only: bool
    in_cycle: bool
    red: bool  # drawn red: every edge in a cycle, or in a tangle the light ones that close its cycles
    imports: tuple[Import, ...]


@dataclass(frozen=True, slots=True)
class Cycle:
    modules: tuple[str, ...]  # each imports the next, and the last the first
    imports: tuple[Import, ...]  # one for each step; the first step is the light one that closes it
    deferred: bool  # some step is taken only inside functions, so the cycle is not there when the modules load


@dataclass(frozen=True, slots=True)
class Diagram:
    mermaid: str
    depth: int
    focus: str
    notice: str
    coverage: ImportCoverage
    modules: tuple[Module, ...]
    edges: tuple[ModuleEdge, ...]
    cycles: tuple[Cycle, ...]
