"""The names that a file's imports bind, and those that it offers under another name."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repomap.index.links import of_links
from repomap.index.snapshot import Snapshot, per_file
from repomap.languages.model import Link


class Imported(NamedTuple):
    """A `Binding` with the link that makes it."""

    local: str
    target: str
    original: str
    link: Link


def imported_names(links: Sequence[Link]) -> list[Imported]:
    return [Imported(*binding, link) for link in links for binding in link.bindings]


def imports_by_target(snapshot: Snapshot, path: str) -> Mapping[str, Sequence[Imported]]:
    """Return what a file takes from each file to which it has an edge."""
    return of_links(snapshot, _by_target, path)


def _by_target(links: Sequence[Link]) -> dict[str, list[Imported]]:
    by_target: dict[str, list[Imported]] = {}
    for each in imported_names(links):
        if each.target == each.link.target:
            by_target.setdefault(each.target, []).append(each)
    return by_target


@per_file
def renamed_exports(snapshot: Snapshot, path: str) -> dict[str, str]:
    """Return the local name behind each export that is named otherwise. WHOLE is the value of the module itself."""
    facts = snapshot.facts(path)
    exports: dict[str, str] = json.loads(facts).get("exports", {}) if '"exports"' in facts else {}
    return exports
