"""The first stage: which files there are, and which text each has."""

from repomap.files import ignores, skips
from repomap.frameworks.templates import template_stem
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.workspace import name_of
from repomap.resolve.lookups import ALL_PATHS, EXISTENCE, TEXT, group_key
from repomap.resolve.steps import Offers, Stage

_UNSEEN = (skips.EXCLUDED, ignores.IGNORED, ignores.IGNORED_BY_USER)  # what is ignored differs between machines
_UNREAD = "unread "


@per_snapshot
def versions_of(snapshot: Snapshot) -> dict[str, str]:
    """Return a text for each file that is a node, which changes with it. A file whose content is skipped is one too."""
    skipped = (path for path, reason in snapshot.skipped.items() if reason not in _UNSEEN and path[-1] != "/")
    indexed = {path: f"{file.role}:{file.language} {file.digest}" for path, file in snapshot.files.items()}
    return dict.fromkeys(skipped, _UNREAD) | indexed


def tails_of(path: str) -> set[str]:
    """Return a file's name, and its folder's with it: hundreds of files may have one name."""
    return {name_of(path), "/".join(path.split("/")[-2:])}


def _offers(path: str, version: str) -> Offers:
    kind = version.partition(" ")[0]
    groups = [group_key("tail", tail) for tail in tails_of(path)]
    groups += [group_key("template", stem)] if (stem := template_stem(path)) else []
    yield from ((key, kind) for key in (ALL_PATHS, (path, EXISTENCE), *groups))
    yield from ((key, version) for key in ((path, TEXT), group_key("text", name_of(path))))


VERSIONS = Stage("versions", _offers)
