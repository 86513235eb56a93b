"""The workflows and jobs that a push of some files would start."""

from collections.abc import Iterator, Sequence

from repomap.base.wire import Location
from repomap.frameworks.globs import matches_glob
from repomap.frameworks.model import Project
from repomap.frameworks.workflow_triggers import Trigger, triggered_workflows
from repomap.graph.impact.results import StartedWorkflow
from repomap.languages.workspace import is_within


def started_workflows(project: Project, changed: Sequence[str]) -> Iterator[StartedWorkflow]:
    for name, path, line, top, triggers in triggered_workflows(project):
        inside = [each for each in changed if is_within(each, top)]
        # The reason that holds on every branch comes first.
        in_order = sorted(triggers, key=lambda each: (each != Trigger(), not each.globs))
        if reason := next(filter(None, (_reason(trigger, top, inside) for trigger in in_order)), ""):
            yield StartedWorkflow(name, path, line, Location(path, line), reason)


def _reason(trigger: Trigger, top: str, changed: Sequence[str]) -> str:
    if not trigger.globs:
        return f"any {trigger.event} starts it" if changed else ""
    taken = (each for each in changed if matches_glob(each.removeprefix(f"{top}/"), trigger.globs))
    return next((f"its paths take in {each}" for each in taken), "")
