"""Where templates and string literals spell a definition's plain name."""

import re

from repomap.frameworks.hooks import is_settings_module, may_hold_template, names_for_templates, names_in_templates
from repomap.graph.names.definitions import Definition, rules_for
from repomap.index.snapshot import Snapshot, per_file, per_snapshot
from repomap.index.terms import parts

_QUOTED_NAME = re.compile(r"""["'](?:[\w.]*\.)?(\w+)["'](?!\s*[:\]]\s*[^\s,])""")


def decorators_of(snapshot: Snapshot, definition: Definition) -> str:
    path, symbol, _ = definition
    is_decorated = symbol.start_line < symbol.name_line <= snapshot.files[path].lines
    return "\n".join(snapshot.lines(path)[symbol.start_line - 1 : symbol.name_line - 1]) if is_decorated else ""


def uses_in_templates(snapshot: Snapshot, definition: Definition) -> list[tuple[str, int]]:
    """Return the path and the line at which each template, or a test that holds one, first names the definition."""
    path, symbol, owner = definition
    if snapshot.files[path].role == "test" or symbol.name.startswith("_"):
        return []
    names = names_for_templates(path, symbol, decorators_of(snapshot, definition), is_member=bool(owner))
    return [place for name in dict.fromkeys(names) for place in _templates_naming(snapshot, name)]


def uses_in_strings(snapshot: Snapshot, definition: Definition) -> list[tuple[str, int]]:
    """Return where the implementation quotes a member's name, as in a list of fields. One word alone tells nothing."""
    path, symbol, owner = definition
    if not owner or len(parts(symbol.name)) < 2 or snapshot.files[path].role == "test":
        return []
    family = rules_for(snapshot, path).family
    return [
        (file, line)
        for file in snapshot.files_with_identifier(symbol.name)
        if snapshot.files[file].role == "code" and rules_for(snapshot, file).family == family
        for line in _quoted_names(snapshot, file).get(symbol.name, ())
    ]


def uses_as_setting(snapshot: Snapshot, definition: Definition) -> list[tuple[str, int]]:
    """Return where code reads a constant of a settings module from the framework's object, as `settings.NAME`."""
    path, symbol, owner = definition
    if owner or not symbol.name.isupper() or not is_settings_module(path):
        return []
    return [
        (file, line)
        for file in snapshot.files_with_identifier(symbol.name)
        for line, text in enumerate(snapshot.lines(file), 1)
        if symbol.name in text and re.search(rf"settings\b.*\b{re.escape(symbol.name)}\b", text)
    ]


@per_snapshot
def _templates_naming(snapshot: Snapshot, name: str) -> list[tuple[str, int]]:
    files = (snapshot.files[path] for path in snapshot.files_with_identifier(name.lstrip(".")))
    paths = (file.path for file in files if may_hold_template(file.role, file.language))
    return [(path, line) for path in paths if (line := _template_names(snapshot, path).get(name))]


@per_file
def _template_names(snapshot: Snapshot, path: str) -> dict[str, int]:
    return {name: line for line, name in reversed(list(names_in_templates(snapshot.text(path))))}


@per_file
def _quoted_names(snapshot: Snapshot, path: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for line, text in enumerate(snapshot.lines(path), 1):
        for name in _QUOTED_NAME.findall(text):
            found.setdefault(name, []).append(line)
    return found
