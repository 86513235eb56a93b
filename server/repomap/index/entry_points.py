"""The entry points of a snapshot other than routes, worked out when a question first needs them."""

from repomap.frameworks.model import EntryPoint
from repomap.index.project import SnapshotProject
from repomap.index.snapshot import Snapshot
from repomap.index.tracking import tracked


@tracked
def entry_points(snapshot: Snapshot) -> list[EntryPoint]:
    from repomap.frameworks.programs import program_entries
    from repomap.frameworks.workflows import workflow_entries

    project = SnapshotProject(snapshot)
    in_workflows = (entry for entries in project.by_file(workflow_entries).values() for entry in entries)
    return [*program_entries(project), *in_workflows]
