"""What a test runner calls before a test: pytest's fixtures, and set-up methods."""

import re
from collections.abc import Iterator

from repomap.frameworks.dotted_names import definition_named
from repomap.frameworks.model import Project, Wire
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
    outer: _Fixtures = {}
    for holder in reversed([join(folder, "conftest.py") for folder in folders_above(path)]):
        if holder in project.files and holder != path:
            outer |= project.derived(_offered, holder)
    visible = outer | _offered(project, path)
    text = project.text(path) if visible else ""
    lines = text.split("\n")
    automatic = {name for name, (_, _, is_automatic) in visible.items() if is_automatic}
    automatic.update(name for names in _FOR_MANY_TESTS.findall(text) for name in re.findall(r"\w+", names))
    for user in [*tests, *(symbol for _, symbol, _ in _fixtures(project, path).values())] if visible else ():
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
    names = (name for names in _PLUGINS.findall(project.text(path)) for name in re.findall(r"[\w.]+", names))
    plugins = [found[0] for name in names if (found := definition_named(project, name, path))]
    offered: _Fixtures = {}
    for plugin in plugins:
        offered |= project.derived(_fixtures, plugin)
    for link in project.links(path):
        if link.target in project.files and project.files[link.target].role == "test":
            theirs = project.derived(_fixtures, link.target).items()
            offered |= {name: each for name, each in theirs if not link.names or each[1].name in link.names}
    return offered | _fixtures(project, path)


def _fixtures(project: Project, path: str) -> _Fixtures:
    text, found = project.text(path), {}
    lines = text.split("\n") if "fixture" in text else []
    for symbol in project.symbols(path) if lines else ():
        decorators = "\n".join(lines[symbol.start_line - 1 : symbol.name_line - 1])
        if _FIXTURE.search(decorators):
            name = named[1] if (named := _OWN_NAME.search(decorators)) else symbol.name
            found[name] = (path, symbol, "autouse=True" in decorators.replace(" ", ""))
    return found
