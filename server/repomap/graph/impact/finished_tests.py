"""The files of tests in which a long walk has nothing more to find. Most uses in a large project stand in tests."""

from collections.abc import Iterable

from repomap.graph.file_graph import DOCUMENT_LINK
from repomap.graph.names.definitions import is_test
from repomap.graph.names.occurrences import Exclusions
from repomap.graph.test_cases import tests_in
from repomap.graph.wired_graph import wired_graph
from repomap.index.snapshot import Snapshot


class FinishedTests:
    """A file is finished once it is listed as a whole, and no other file can be reached through it any more."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._listed: set[str] = set()
        self.exclusions = Exclusions()

    def add(self, listed_whole: Iterable[str]) -> None:
        self._listed.update(filter(self._is_parsed_test, listed_whole))
        finished = self.exclusions.paths
        ahead = list(self._listed - finished)
        graph = wired_graph(self._snapshot)
        while ahead:
            if (path := ahead.pop()) in finished or path not in self._listed:
                continue
            users = [edge.from_ for edge in graph.incoming.get(path, ()) if edge.kind != DOCUMENT_LINK]
            # A file of helpers that nothing imports is loaded by the runner, and any test may use it.
            if finished.issuperset(users) and (users or tests_in(self._snapshot, path)):
                finished.add(path)
                ahead += (edge.to for edge in graph.outgoing.get(path, ()))

    def _is_parsed_test(self, path: str) -> bool:
        file = self._snapshot.files.get(path)
        return file is not None and bool(file.language) and is_test(self._snapshot, path)
