"""What lies around a test file."""

import fnmatch
import posixpath
from collections.abc import Iterator, Mapping, Sequence

from repomap.frameworks.model import Project
from repomap.languages.workspace import folder_of, folders_above, join, name_of


def text_in(project: Project, folder: str, name: str) -> str:
    """Return the text of a file, or "" if there is none."""
    path = join(folder, name)
    return project.text(path) if path in project.files else ""


def files_in(project: Project, folder: str, *globs: str) -> list[str]:
    """Return the paths of a folder's files that match, in the order of the globs."""
    return project.derived(_files_in, folder, globs)


def files_above(project: Project, path: str, *globs: str) -> Iterator[str]:
    """Yield the files that match in the folders which hold `path`, the nearest first."""
    for folder in folders_above(path):
        yield from files_in(project, folder, *globs)


def nearest_folder(project: Project, path: str, *globs: str) -> str | None:
    return next(map(folder_of, files_above(project, path, *globs)), None)


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def operand(path: str, folder: str) -> str:
    """Return a path as seen from a folder, spelt so that it is taken for no option."""
    seen = relative(path, folder)
    return seen if seen[0].isalnum() or seen[0] in "._" else f"./{seen}"


def concrete_classes(project: Project, path: str) -> tuple[str, ...]:
    """Return the outer classes of a file; none if one is abstract, as its tests then run under other names."""
    symbols = project.symbols(path)
    outer = [each for each in symbols if each.parent < 0 or symbols[each.parent].kind == "module"]
    if any(each.kind == "interface" or "abstract" in each.signature.split() for each in outer):
        return ()
    return tuple(each.name for each in outer if each.kind == "class")


def _files_in(project: Project, folder: str, globs: Sequence[str]) -> list[str]:
    names = project.derived(_names_by_folder).get(folder, ())
    return [join(folder, name) for name in dict.fromkeys(n for glob in globs for n in fnmatch.filter(names, glob))]


def _names_by_folder(project: Project) -> Mapping[str, list[str]]:
    names: dict[str, list[str]] = {}
    for path in sorted(project.files):
        names.setdefault(folder_of(path), []).append(name_of(path))
    return names
