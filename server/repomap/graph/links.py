"""Each file's resolved imports in a snapshot, worked out only for the files that are asked about."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from repomap.files import ignores, skips
from repomap.index.snapshot import Snapshot
from repomap.languages import Resolver
from repomap.languages.model import Link

_UNSEEN = (skips.EXCLUDED, ignores.IGNORED, ignores.IGNORED_BY_USER)  # what is ignored differs between machines
_SINGLE_LOADS = 200  # whoever wants the facts of more files than this will want them all


def links_of(snapshot: Snapshot, path: str) -> Sequence[Link]:
    """By line. A link's target may be a file whose content is skipped, and so is not in `snapshot.files`."""
    return snapshot.memo(_Links)[path]


class _Links(dict[str, Sequence[Link]]):
    def __init__(self, snapshot: Snapshot) -> None:
        self._resolver = Resolver(_Sources(snapshot))

    def __missing__(self, path: str) -> Sequence[Link]:
        links = self[path] = self._resolver.links(path)
        return links


class _Sources:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        unread = (path for path, reason in snapshot.skipped.items() if reason not in _UNSEEN and path[-1] != "/")
        self.paths = frozenset(snapshot.files).union(unread)
        self.facts = _Facts(snapshot)

    def read(self, path: str) -> str | None:
        return self._snapshot.text(path) if path in self._snapshot.files else None


class _Facts(Mapping[str, tuple[str, str]]):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._loads = 0

    def __getitem__(self, path: str) -> tuple[str, str]:
        language = self._snapshot.files[path].language
        if not language:
            raise KeyError(path)
        self._loads += 1
        is_single = self._loads <= _SINGLE_LOADS or path in self._snapshot.buffers
        return language, self._snapshot.facts(path) if is_single else self._stored.get(path, "")

    def __iter__(self) -> Iterator[str]:
        return (path for path, file in self._snapshot.files.items() if file.language)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @cached_property
    def _stored(self) -> dict[str, str]:
        query = "SELECT path, facts FROM files JOIN contents ON id = file_id WHERE language != ''"
        return dict(self._snapshot.stored.rows(query))
