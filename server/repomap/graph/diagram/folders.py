"""The folders that hold code, with their levels counted as a reader would count them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from repomap.index.snapshot import Snapshot
from repomap.languages import PROGRAMMING_LANGUAGES
from repomap.languages.workspace import folder_of, folders_above, name_of

_MARKERS = ("__init__.py", "module-info.java", "package-info.java")
_TRUNK_SHARE = 0.7
_TRUNK_FILES = 8


class Folders:
    """The top folder is "". Implementation is what is neither a test nor an example."""

    def __init__(self, snapshot: Snapshot) -> None:
        code = [file for file in snapshot.files.values() if file.language in PROGRAMMING_LANGUAGES]
        self.files = {file.path: file for file in code}
        self.implementation = {file.path for file in code if file.role not in ("test", "example")} or set(self.files)
        self.children: defaultdict[str, set[str]] = defaultdict(set)
        self.size = _at_any_depth(self.files)  # files of any role
        self.weight = _at_any_depth(self.implementation)
        # Those directly inside, without the ones that only mark a package.
        self.own_weight = Counter(folder_of(path) for path in self.implementation if name_of(path) not in _MARKERS)
        for folder in filter(None, self.size):
            self.children[folder_of(folder)].add(folder)

    def __contains__(self, folder: str) -> bool:
        return not folder or folder in self.children.get(folder_of(folder), ())

    def levels(self, top: str) -> Iterator[tuple[str, int]]:
        """Yield `top`, at level 0, and the folders below it. A link of a chain such as src/main/java adds no level."""
        ahead = [(top, 0)]
        while ahead:
            folder, level = ahead.pop()
            yield folder, level
            following = self.next_in_chain(folder)
            ahead += [(child, level + (child != following)) for child in self.children.get(folder, ())]

    def next_in_chain(self, folder: str) -> str | None:
        children = self.children.get(folder, set())
        if folder and self.weight[folder]:  # src/test does not end the chain src/main
            children = {child for child in children if self.weight[child]}
        return next(iter(children)) if len(children) == 1 and not self.own_weight[folder] else None

    def chain_end(self, folder: str) -> str:
        while following := self.next_in_chain(folder):
            folder = following
        return folder

    def innermost(self, folder: str) -> str:
        """Return the deepest folder that holds all that `folder` does."""
        while (following := self.next_in_chain(folder)) and self.size[following] == self.size[folder]:
            folder = following
        return folder

    def outermost(self, folder: str) -> str:
        """Return the highest ancestor with the same files."""
        while folder_of(folder) and self.size[folder_of(folder)] == self.size[folder]:
            folder = folder_of(folder)
        return folder

    def trunk(self) -> str:
        """Return the innermost folder that holds all, or nearly all, of the implementation."""
        folder = ""
        while children := self.children.get(folder):
            largest = max(sorted(children), key=self.weight.__getitem__)
            weight = self.weight[largest]
            is_alone = weight > self.own_weight[folder] and sum(bool(self.weight[each]) for each in children) == 1
            if not is_alone and weight < max(_TRUNK_FILES, _TRUNK_SHARE * self.weight[""]):
                break
            folder = largest
        return folder

    def is_flat(self, folder: str) -> bool:
        return 2 * self.own_weight[folder] > self.weight[folder]


def _at_any_depth(paths: Iterable[str]) -> Counter[str]:
    """Return how many of the files lie in or below each folder."""
    counts: Counter[str] = Counter()
    for folder, count in Counter(map(folder_of, paths)).items():
        for holder in (folder, *folders_above(folder)):
            counts[holder] += count
    return counts
