"""What a test runner calls before a test: pytest's fixtures, and set-up methods."""

import re
from collections.abc import Sequence

from repomap.frameworks.dotted_names import definition_named
from repomap.frameworks.model import FileFixtures, Fixture, Project, Wire
from repomap.languages.model import Symbol
from repomap.languages.testing import is_test_case
from repomap.languages.workspace import folder_of, folders_above, join, name_of

_SET_UP = re.compile(
    r"(?i)(?:async)?(?:set_?up|tear_?down)(?:_?(?:class|method|testdata|test|suite))?|before_?(?:each|all)"
)
_FIXTURE = re.compile(r"@[\w.]*fixture\b")
_OWN_NAME = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_PLUGINS = re.compile(r"pytest_plugins(?<!.pytest_plugins)\s*=\s*([\[(][^\])]*|.*)")  # found faster than with ^
_FOR_MANY_TESTS = re.compile(r"^(?:pytestmark\b.*|@[\w.]*)usefixtures\(([^)]*)\)(?!\s*(?:async )?def )", re.MULTILINE)
_ASKED_BY_NAME = re.compile(r"""getfixturevalue\(\s*["'](\w+)""")

_Fixtures = dict[str, tuple[str, Symbol, bool]]  # by name: its file, its symbol, and whether every test gets it


def is_set_up(name: str) -> bool:
    return bool(_SET_UP.fullmatch(name))


def shared_below(path: str) -> str | None:
    """Return the folder whose tests all load this file without importing it, if there is one."""
    return folder_of(path) if name_of(path) == "conftest.py" else None


def shared_with(path: str) -> list[str]:
    """Return the files that a test loads without importing them, if they are there. The nearest comes first."""
    return [join(folder, "conftest.py") for folder in folders_above(path)] if path.endswith(".py") else []


def fixtures_in(text: str, symbols: Sequence[Symbol]) -> FileFixtures:
    plugins = [name for names in _PLUGINS.findall(text) for name in re.findall(r"[\w.]+", names)]
    lines, declared = text.split("\n") if symbols and _FIXTURE.search(text) else [], {}
    for symbol in symbols if lines else ():
        decorators = "\n".join(lines[symbol.start_line - 1 : symbol.name_line - 1])
        if _FIXTURE.search(decorators):
            name = named[1] if (named := _OWN_NAME.search(decorators)) else symbol.name
            declared[name] = Fixture(symbol, "autouse=True" in decorators.replace(" ", ""))
    return FileFixtures(plugins, declared)


def set_up_wires(path: str, symbols: Sequence[Symbol]) -> list[Wire]:
    """Return a wire from each test in a file of tests to the set-up methods beside it."""
    set_ups: dict[int, list[Symbol]] = {}
    for symbol in symbols:
        if is_set_up(symbol.name):
            set_ups.setdefault(symbol.parent, []).append(symbol)
    tests = (each for each in symbols if each.parent in set_ups and is_test_case("test", each))
    return [Wire(path, test.name_line, "fixture", path, set_up) for test in tests for set_up in set_ups[test.parent]]


def fixture_wires(project: Project, path: str) -> list[Wire]:
    """Return a wire from each test and fixture in a file to the fixtures that pytest hands it."""
    file = project.files[path]
    if (file.role, file.language) != ("test", "python"):
        return []
    outer: _Fixtures = {}
    for holder in reversed(shared_with(path)):
        if holder in project.files and holder != path:
            outer |= project.derived(_offered, holder)
    if not (visible := outer | _offered(project, path)):
        return []
    text, wires = project.text(path), []
    lines = text.split("\n")
    tests = [each for each in project.symbols(path) if is_test_case("test", each)]
    automatic = {name for name, (_, _, is_automatic) in visible.items() if is_automatic}
    automatic.update(name for names in _FOR_MANY_TESTS.findall(text) for name in re.findall(r"\w+", names))
    for user in [*tests, *(symbol for _, symbol, _ in _fixtures(project, path).values())]:
        code = "\n".join(lines[user.start_line - 1 : user.end_line])
        header = re.split(r":[ \t]*(?:#.*)?\n", code, maxsplit=1)[0].replace(f"def {user.name}(", "(")
        asked = {*re.findall(r"\w+", header), *_ASKED_BY_NAME.findall(code), *(automatic if user.test else ())}
        for name in sorted(asked & visible.keys()):
            fixture = outer.get(name) if visible[name][1] == user else visible[name]  # it extends one of its name
            if fixture and fixture[1] != user:
                wires.append(Wire(path, user.name_line, "fixture", *fixture[:2]))
    return wires


def _offered(project: Project, path: str) -> _Fixtures:
    """Return the fixtures that a file defines, imports from other tests' files, or loads as plugins."""
    names = project.fixtures(path).plugins
    plugins = [found[0] for name in names if (found := definition_named(project, name, path))]
    offered: _Fixtures = {}
    for plugin in plugins:
        offered |= _fixtures(project, plugin)
    for link in project.links(path):
        if link.target in project.files and project.files[link.target].role == "test":
            theirs = _fixtures(project, link.target).items()
            offered |= {name: each for name, each in theirs if not link.names or each[1].name in link.names}
    return offered | _fixtures(project, path)


def _fixtures(project: Project, path: str) -> _Fixtures:
    return {name: (path, *fixture) for name, fixture in project.fixtures(path).declared.items()}
