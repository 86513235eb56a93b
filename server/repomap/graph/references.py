"""Every use of a symbol, as an answer."""

from dataclasses import dataclass

from repomap.base.usage import CONFIDENCES, Usage
from repomap.graph.file_graph import ImportCoverage, file_graph
from repomap.graph.names.definitions import outline_of, rules_for
from repomap.graph.names.guesses import Confidence
from repomap.graph.names.inference import Inference
from repomap.graph.names.referrers import Referrer, dispatched, referrers
from repomap.graph.targets import Place, Target, target_of
from repomap.graph.wording import excerpt, listed
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol
from repomap.languages.testing import is_test_code


@dataclass(frozen=True, slots=True)
class References:
    target: Target
    references: tuple[Usage, ...]  # implementation first, then by path and line
    coverage: ImportCoverage
    notice: str


def list_references(snapshot: Snapshot, path: str, symbol: Symbol, inference: Inference) -> References:
    definition = outline_of(snapshot, path).definition(symbol)
    found = {(each.path, each.use): each for each in referrers(snapshot, definition, inference)}
    others: list[str] = []
    for base, calls in dispatched(snapshot, definition, inference, Confidence.LIKELY):
        if any(each.kind == "interface" for each in outline_of(snapshot, base.path).around(base.symbol.name_line)):
            for each in calls:  # which of the implementations runs is not known
                found.setdefault((each.path, each.use), each._replace(confidence=Confidence.LIKELY))
        else:
            others.append(base.symbol.qualified_name)
    usages = [usage_of(snapshot, each) for each in found.values()]
    usages.sort(key=lambda usage: (usage.test, usage.path, usage.line))
    dispatch = f"Calls of {listed(list(dict.fromkeys(others)))} may run it too; `impact` lists them." if others else ""
    unfollowed = "" if rules_for(snapshot, path).family else "Its uses are not followed; `where` finds mentions of it."
    notice = " ".join(filter(None, (dispatch, unfollowed, inference.notice)))
    return References(target_of(snapshot, Place(path, symbol)), tuple(usages), file_graph(snapshot).coverage, notice)


def usage_of(snapshot: Snapshot, referrer: Referrer) -> Usage:
    path, use, confidence, _ = referrer
    unit = outline_of(snapshot, path).unit_at(use.line)
    location = snapshot.location(path, use.line, use.column, len(use.name))
    return Usage(
        path,
        use.line,
        location,
        symbol=unit.qualified_name if unit else "",
        text=excerpt(location.line_text),
        test=is_test_code(snapshot.files[path].role, unit),
        confirmed=confidence == Confidence.CONFIRMED,
        confidence=CONFIDENCES[confidence - 1],
    )
