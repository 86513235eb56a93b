"""The workflows and jobs that a push of some files would start."""

import re
from collections.abc import Iterator, Sequence

from repomap.base.wire import Location
from repomap.files.patterns import Patterns
from repomap.graph.impact.results import StartedWorkflow
from repomap.index.entry_points import entry_points
from repomap.index.snapshot import Snapshot
from repomap.languages.workspace import folder_of, is_within

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


def started_workflows(snapshot: Snapshot, changed: Sequence[str]) -> Iterator[StartedWorkflow]:
    """Yield those whose path filters let a changed file through. Filters on branches are not judged."""
    for entry in (each for each in entry_points(snapshot) if each.triggers):
        path, line = entry.handler.path, entry.handler.symbol.name_line
        top = folder_of(path.partition(".github/")[0])  # of its checkout
        patterns = Patterns(pattern for glob in entry.triggers or () for pattern in _as_ignore_patterns(glob))
        inside = (each for each in changed if is_within(each, top))
        if first := next((each for each in inside if patterns.verdict(each.removeprefix(f"{top}/"), False)), None):
            reason = "any change starts it" if set(entry.triggers or ()) == {"**"} else f"its paths take in {first}"
            yield StartedWorkflow(entry.name, path, line, Location(path, line), reason)


def _as_ignore_patterns(glob: str) -> list[str]:
    sign, rest = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
    rest = re.sub(r"\*\*(?=[^/*])", "**/*", rest.removeprefix("./"))  # as in `**.js`
    group = _ALTERNATIVES.search(rest)
    forms = [rest[: group.start()] + each + rest[group.end() :] for each in group[1].split(",")] if group else [rest]
    return [f"{sign}/{form}" for form in forms]
