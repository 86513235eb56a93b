"""What a dotted name in a string stands for, as in `"shop.auth.Backend"` or `"shop.cli:main"`."""

import re

from repomap.frameworks.model import Project
from repomap.languages.model import Symbol
from repomap.languages.workspace import folders_above, join, only_closest

DOTTED_NAME = re.compile(r"[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+")
_MODULE_ENDINGS = (".py", "/__init__.py", ".java", ".kt")
_MOST_MEMBERS = 2


def definition_named(project: Project, name: str, near: str) -> tuple[str, Symbol | None] | None:
    """Return the file, and the symbol in it unless the name ends with the file. The file must define that symbol."""
    modules, parts = project.derived(_modules_by_name), name.replace(":", ".").split(".")
    for count in range(len(parts), max(0, len(parts) - _MOST_MEMBERS - 1), -1):
        stem, member = "/".join(parts[:count]), ".".join(parts[count:])
        if path := stem in modules and only_closest(near, modules[stem]):
            symbol = next((each for each in project.symbols(path) if each.qualified_name == member), None)
            return (path, symbol) if symbol or not member else None
    return None


def _modules_by_name(project: Project) -> dict[str, list[str]]:
    """Return the files under each name that could import them, with slashes for dots. None starts inside a package."""
    by_name: dict[str, list[str]] = {}
    for ending in _MODULE_ENDINGS:
        for path in (path for path in project.files if path.endswith(ending)):
            stem = path.removesuffix(ending)
            for root in folders_above(stem):
                if join(root, "__init__.py") not in project.files:
                    by_name.setdefault(stem[len(root) :].lstrip("/"), []).append(path)
    return by_name
