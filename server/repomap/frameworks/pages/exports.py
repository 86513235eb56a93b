"""What a module exports under the names that a framework looks for."""

import re

from repomap.frameworks.model import Defined, Project, unnamed_symbol
from repomap.languages.workspace import name_of

_EXPORT = re.compile(r"^export\b(?:(?: const)? \{[^{}]{0,500}\}|[^\n=(]*)", re.MULTILINE)


def exported(project: Project, path: str, name: str) -> Defined | None:
    """Return the definition that a file exports under `name`, or else the line that does."""
    text = project.text(path)
    line = next((each for each in _EXPORT.finditer(text) if re.search(rf"\b{name}\b", each[0])), None)
    if line is None:
        return None
    number = text.count("\n", 0, line.start()) + 1
    words = re.findall(r"\w+", line[0])
    local = words[words.index(name) - 2] if words[words.index(name) - 1] == "as" else words[-1]
    top = [symbol for symbol in project.symbols(path) if symbol.parent < 0]
    here = (symbol for symbol in top if symbol.start_line <= number <= symbol.end_line)
    symbol = next(here, None) or next((each for each in top if each.name == local), None)
    return Defined(path, symbol or unnamed_symbol(name, number, text.rstrip().count("\n") + 1))


def whole_file(project: Project, path: str) -> Defined:
    """Return a file's default export, or else a symbol for all its lines."""
    lines = project.text(path).rstrip().count("\n") + 1
    return exported(project, path, "default") or Defined(path, unnamed_symbol(name_of(path), 1, lines))
