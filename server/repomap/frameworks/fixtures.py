"""What a test runner calls before a test: pytest's fixtures, and set-up methods."""

import re
from collections.abc import Iterator

from repomap.frameworks.model import Project, Wire
from repomap.languages.model import Symbol
from repomap.languages.testing import is_test_case
from repomap.languages.workspace import folder_of, folders_above, join, name_of

_SET_UP = re.compile(
    r"(?i)(?:async)?(?:set_?up|tear_?down)(?:_?(?:class|method|testdata|test|suite))?|before_?(?:each|all)"
)
_FIXTURE = re.compile(r"@[\w.]*fixture\b")
_OWN_NAME = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_HEADER_LINES = 30

_Fixtures = dict[str, tuple[str, Symbol, bool]]  # by name: its file, its symbol, and whether every test gets it


def is_set_up(name: str) -> bool:
    return bool(_SET_UP.fullmatch(name))


def shared_below(path: str) -> str | None:
    """Return the folder whose tests all load this file without importing it, if there is one."""
    return folder_of(path) if name_of(path) == "conftest.py" else None


def fixture_wires(project: Project) -> Iterator[Wire]:
    for path, file in project.files.items():
        if file.role == "test":
            yield from project.derived(_wires_in, path)


def _wires_in(project: Project, path: str) -> list[Wire]:
    symbols = project.symbols(path)
    tests = [each for each in symbols if is_test_case("test", each)]
    wires = [
        Wire(path, test.name_line, "fixture", path, set_up)
        for set_up in symbols
        if _SET_UP.fullmatch(set_up.name)
        for test in tests
        if test.parent == set_up.parent
    ]
    if project.files[path].language != "python":
        return wires
    visible: _Fixtures = {}
    for holder in reversed([join(folder, "conftest.py") for folder in folders_above(path)]):
        if holder in project.files:
            visible |= project.derived(_fixtures, holder)
    own = _fixtures(project, path)
    visible |= own
    lines = project.text(path).split("\n") if visible else []
    automatic = {name for name, (_, _, is_automatic) in visible.items() if is_automatic}
    for user in [*tests, *(symbol for _, symbol, _ in own.values())] if visible else ():
        header = "\n".join(lines[user.start_line - 1 : min(user.end_line, user.name_line + _HEADER_LINES)])
        asked = set(re.findall(r"\w+", re.split(r":[ \t]*(?:#.*)?\n", header, maxsplit=1)[0]))
        for name in sorted((asked & visible.keys()) | (automatic if user.test else set())):
            if visible[name][1] != user:
                wires.append(Wire(path, user.name_line, "fixture", *visible[name][:2]))
    return wires


def _fixtures(project: Project, path: str) -> _Fixtures:
    text, found = project.text(path), {}
    lines = text.split("\n") if "fixture" in text else []
    for symbol in project.symbols(path) if lines else ():
        decorators = "\n".join(lines[symbol.start_line - 1 : symbol.name_line - 1])
        if _FIXTURE.search(decorators):
            name = named[1] if (named := _OWN_NAME.search(decorators)) else symbol.name
            found[name] = (path, symbol, "autouse=True" in decorators.replace(" ", ""))
    return found
