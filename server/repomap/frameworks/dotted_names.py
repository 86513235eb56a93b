"""What a dotted name in a string stands for, as in `"shop.auth.Backend"` or `"shop.cli:main"`."""

import re

from repomap.frameworks.model import Project
from repomap.languages.model import Symbol
from repomap.languages.workspace import join, only_closest

DOTTED_NAME = re.compile(r"[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+")
_MODULE_ENDINGS = (".py", "/__init__.py", ".java", ".kt")
_MOST_MEMBERS = 2


def definition_named(project: Project, name: str, near: str) -> tuple[str, Symbol | None] | None:
    """Return the file, and the symbol in it unless the name ends with the file. The file must define that symbol."""
    parts = name.replace(":", ".").split(".")
    for count in range(len(parts), max(0, len(parts) - _MOST_MEMBERS - 1), -1):
        stem, member = "/".join(parts[:count]), ".".join(parts[count:])
        if path := only_closest(near, project.derived(_modules_named, stem)):
            symbol = next((each for each in project.symbols(path) if each.qualified_name == member), None)
            return (path, symbol) if symbol or not member else None
    return None


def _modules_named(project: Project, stem: str) -> list[str]:
    """Return the files that a name with slashes for dots could import. No name starts inside a package."""
    found = ((path, stem + ending) for ending in _MODULE_ENDINGS for path in project.ending_with(stem + ending))
    return [path for path, tail in found if join(path[: -len(tail)].rstrip("/"), "__init__.py") not in project.files]
