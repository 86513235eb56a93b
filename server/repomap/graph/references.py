"""Every use of a symbol, as an answer."""

from dataclasses import dataclass

from repomap.base.usage import Usage
from repomap.graph.file_graph import ImportCoverage, file_graph
from repomap.graph.names.definitions import is_test, outline_of
from repomap.graph.names.inference import Inference
from repomap.graph.names.referrers import referrers
from repomap.graph.targets import Place, Target, target_of
from repomap.graph.wording import excerpt
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Reference, Symbol


@dataclass(frozen=True, slots=True)
class References:
    target: Target
    references: tuple[Usage, ...]  # implementation first, then by path and line
    coverage: ImportCoverage
    notice: str


def list_references(snapshot: Snapshot, path: str, symbol: Symbol, inference: Inference) -> References:
    found = referrers(snapshot, outline_of(snapshot, path).definition(symbol), inference)
    usages = [usage_of(snapshot, each.path, each.use, confirmed=each.confirmed) for each in found]
    usages.sort(key=lambda usage: usage.test)
    target = target_of(snapshot, Place(path, symbol))
    return References(target, tuple(usages), file_graph(snapshot).coverage, inference.notice)


def usage_of(snapshot: Snapshot, path: str, use: Reference, *, confirmed: bool) -> Usage:
    unit = outline_of(snapshot, path).unit_at(use.line)
    name = unit.qualified_name if unit else ""
    location = snapshot.location(path, use.line, use.column, len(use.name))
    return Usage(path, use.line, location, name, excerpt(location.line_text), is_test(snapshot, path, name), confirmed)
