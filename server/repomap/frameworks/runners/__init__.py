"""Test runners: how to tell which one a test file belongs to, and the commands that run some files."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from repomap.frameworks.framework import JAVASCRIPT, JVM
from repomap.frameworks.model import Project
from repomap.languages.workspace import folder_of, folders_above, join, name_of

Arguments = list[str]


class Selection(NamedTuple):
    """Test files that one runner takes in one folder."""

    project: Project
    folder: str
    files: Sequence[str]  # relative to `folder`

    def has(self, name: str) -> bool:
        return join(self.folder, name) in self.project.files

    def text(self, name: str) -> str:
        return self.project.text(join(self.folder, name)) if self.has(name) else ""

    def operands(self) -> Arguments:
        """Return the files, spelt so that none is taken for an option."""
        return [file if file[0].isalnum() else f"./{file}" for file in self.files]

    def classes(self, file: str) -> list[str]:
        symbols = self.project.symbols(join(self.folder, file))
        outer = (each for each in symbols if each.parent < 0 or symbols[each.parent].kind == "module")
        return [each.name for each in outer if each.kind == "class"] or [name_of(file).partition(".")[0]]

    def by_module(self, *manifests: str) -> dict[str, list[str]]:
        """Return the files under the nearest folder that has one of the `manifests`."""
        groups: dict[str, list[str]] = {}
        for file in self.files:
            homes = (home for home in folders_above(file) if any(self.has(join(home, name)) for name in manifests))
            groups.setdefault(next(homes, ""), []).append(file)
        return groups


@dataclass(frozen=True)
class Runner:
    name: str
    languages: Set[str]
    marks: Sequence[tuple[str, str]]  # a glob for a file's name and a pattern for its text; it runs in that folder
    commands: Callable[[Selection], Iterable[Arguments]]
    collects: str = ""  # a pattern for the paths that it takes for tests without being told
    imported_as: str = ""  # a pattern for the text of the tests that only it can run
    runs_at_top: bool = False  # in the outermost folder with a mark, not the nearest
    is_default: bool = False  # only where no other runner has a mark


def _with_files(*program: str) -> Callable[[Selection], list[Arguments]]:
    return lambda tests: [[*program, *tests.operands()]]


def _django(tests: Selection) -> Iterator[Arguments]:
    labels = (file.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for file in tests.files)
    yield ["python", "manage.py", "test", *["--"] * any(file[0] == "-" for file in tests.files), *labels]


def _go(tests: Selection) -> Iterator[Arguments]:
    yield ["go", "test", *dict.fromkeys(f"./{folder_of(file)}".rstrip("/") for file in tests.files)]


def _cargo(tests: Selection) -> Iterator[Arguments]:
    targets: dict[str, None] = {}
    modules = []
    for file in tests.files:
        top, *inner = file.removesuffix(".rs").removesuffix("/mod").split("/")
        if top == "src" and inner:
            is_root = inner[0] in ("lib", "main", "bin")
            modules.append("" if is_root else "::".join(inner) + "::")
        elif top == "tests" and inner and (tests.has(f"tests/{inner[0]}.rs") or tests.has(f"tests/{inner[0]}/main.rs")):
            targets[f"--test={inner[0]}"] = None
        else:
            targets["--tests"] = None
    if modules:
        has_programs = tests.has("src/main.rs") or any(file.startswith("src/bin/") for file in tests.files)
        kinds = ["--lib"] * tests.has("src/lib.rs") + ["--bins"] * has_programs
        yield ["cargo", "test", *kinds, *(["--", *dict.fromkeys(modules)] if all(modules) else [])]
    if targets:
        yield ["cargo", "test", *targets]


def _maven(tests: Selection) -> Iterator[Arguments]:
    modules = [module or "." for module in tests.by_module("pom.xml")]
    # The modules that they need are built too, and hold none of the tests.
    within = ["-pl", ",".join(modules), "-am", "-Dsurefire.failIfNoSpecifiedTests=false"] * (modules != ["."])
    classes = dict.fromkeys(name for file in tests.files for name in tests.classes(file))
    yield ["./mvnw" if tests.has("mvnw") else "mvn", "test", *within, f"-Dtest={','.join(classes)}"]


def _gradle(tests: Selection) -> Iterator[Arguments]:
    program = "./gradlew" if tests.has("gradlew") else "gradle"
    for module, files in tests.by_module("build.gradle", "build.gradle.kts").items():
        by_task: dict[str, Arguments] = {}
        for file in files:
            source_set = re.search(r"(?:^|/)src/(\w+Test)/", file)
            task = source_set[1].replace("commonTest", "jvmTest") if source_set else "test"
            by_task.setdefault(task, []).extend(f"--tests={name}" for name in tests.classes(file))
        for task, filters in by_task.items():
            yield [program, *[f"--project-dir={module}"] * bool(module), task, *filters]


def _dotnet(tests: Selection) -> Iterator[Arguments]:
    classes = dict.fromkeys(name for file in tests.files for name in tests.classes(file))
    yield ["dotnet", "test", "--filter", "|".join(f"FullyQualifiedName~{name}" for name in classes)]


def _rspec(tests: Selection) -> Iterator[Arguments]:
    yield [*["bundle", "exec"] * tests.has("Gemfile"), "rspec", *tests.operands()]


def _phpunit(tests: Selection) -> Iterator[Arguments]:
    takes_several = re.search(r'"phpunit/phpunit":\s*"\D*(?:1[1-9]|10\.[4-9])', tests.text("composer.json"))
    for files in [tests.operands()] if takes_several else [[file] for file in tests.operands()]:
        yield ["vendor/bin/phpunit", *files]


def _node_runner(name: str, package: str, *program: str, imported_as: str = "") -> Runner:
    marks = ((f"{name.lower()}.config.*", ""), ("package.json", f'"{package}"'))
    return Runner(name, JAVASCRIPT, marks, _with_files(*program), _NODE_TESTS, imported_as)


_PYTHON_TESTS = r"(?:^|/)(?:test_[^/]*|tests|[^/]*_test)\.py$"
_NODE_TESTS = r"[./](?:test|spec|cy)\.\w+$"
_PYTEST = _with_files("python", "-m", "pytest")
_PYTEST_MARKS = (
    ("pytest.ini", ""),
    ("pytest.toml", ""),
    ("pyproject.toml", r"\[tool\.pytest|pytest-django"),
    ("setup.cfg", r"\[tool:pytest\]"),
    ("tox.ini", r"\[pytest\]"),
    ("*requirements*.txt", "pytest-django"),
)

# Of those that have a mark in the same folder, the first takes the file.
RUNNERS = (
    Runner("pytest", {"python"}, _PYTEST_MARKS, _PYTEST, _PYTHON_TESTS, r"(?m)^(?:import|from) pytest\b"),
    Runner("Django", {"python"}, [("manage.py", "")], _django, r"(?:^|/)test[^/]*\.py$"),
    Runner("pytest", {"python"}, [("pyproject.toml", ""), ("setup.py", "")], _PYTEST, _PYTHON_TESTS, is_default=True),
    _node_runner("Vitest", "vitest", "npx", "vitest", "run", imported_as=r"""from ["']vitest["']"""),
    _node_runner("Jest", "(?:ts-)?jest", "npx", "jest", "--runTestsByPath", imported_as="@jest/globals"),
    _node_runner("Mocha", "mocha", "npx", "mocha"),
    _node_runner("Playwright", "@playwright/test", "npx", "playwright", "test", imported_as="@playwright/test"),
    Runner("Node.js", JAVASCRIPT, (), _with_files("node", "--test"), _NODE_TESTS, r"""["']node:test["']"""),
    Runner("Go", {"go"}, [("go.mod", "")], _go),
    Runner("Cargo", {"rust"}, [("Cargo.toml", r"\[package\]")], _cargo),
    Runner("Maven", JVM | {"scala"}, [("pom.xml", "")], _maven, runs_at_top=True),
    Runner("Gradle", JVM | {"scala"}, [("settings.gradle*", ""), ("build.gradle*", "")], _gradle, runs_at_top=True),
    Runner("dotnet", {"csharp"}, [("*.csproj", "")], _dotnet),
    Runner(
        "RSpec", {"ruby"}, [(".rspec", ""), ("Gemfile", "rspec")], _rspec, imported_as=r"(?m)^(?:RSpec\.)?describe\b"
    ),
    Runner("PHPUnit", {"php"}, [("phpunit*.xml*", ""), ("composer.json", "")], _phpunit, imported_as=r"PHPUnit\\"),
)


class RunnerFinder:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._names: dict[str, list[str]] = {}
        self._marked: dict[tuple[int, str], bool] = {}
        for path in project.files:
            self._names.setdefault(folder_of(path), []).append(name_of(path))

    def commands(self, paths: Iterable[str]) -> Iterator[tuple[str, str, Arguments, list[str]]]:
        """Yield each command's runner, folder, arguments and test files, in the order of the `paths`.

        Files that their runner would not collect by itself get a command of their own, as they often need more set-up.
        """
        groups: dict[tuple[int, str, bool], list[str]] = {}
        for path in paths:
            if found := self._runner_of(path):
                groups.setdefault((*found, bool(re.search(RUNNERS[found[0]].collects, path))), []).append(path)
        for (at, folder, _), group in groups.items():
            selection = Selection(self._project, folder, [path.removeprefix(f"{folder}/") for path in group])
            yield from ((RUNNERS[at].name, folder, each, group) for each in RUNNERS[at].commands(selection))

    def _runner_of(self, path: str) -> tuple[int, str] | None:
        """Return the runner's position in RUNNERS, and the folder in which it runs."""
        language, text = self._project.files[path].language, self._project.text(path)
        fitting = [at for at, runner in enumerate(RUNNERS) if language in runner.languages]
        named = [at for at in fitting if RUNNERS[at].imported_as and re.search(RUNNERS[at].imported_as, text)]
        defaults = [at for at in fitting if RUNNERS[at].is_default]
        for candidates in (named or [at for at in fitting if at not in defaults], defaults):
            marked = [(at, home) for home in folders_above(path) for at in candidates if self._is_marked(at, home)]
            if marked:
                at = marked[0][0]
                return [each for each in marked if each[0] == at][-RUNNERS[at].runs_at_top]
        return next(((at, "") for at in (*named, *defaults)), None)

    def _is_marked(self, at: int, folder: str) -> bool:
        if (at, folder) not in self._marked:
            self._marked[at, folder] = any(
                re.search(pattern, self._project.text(join(folder, name)))
                for glob, pattern in RUNNERS[at].marks
                for name in fnmatch.filter(self._names.get(folder, ()), glob)
            )
        return self._marked[at, folder]


def commands_for(project: Project, paths: Sequence[str]) -> list[tuple[str, str, Arguments, list[str]]]:
    """Return each command's runner, folder, arguments and test files, in the order of the `paths`."""
    return list(RunnerFinder(project).commands(paths))
