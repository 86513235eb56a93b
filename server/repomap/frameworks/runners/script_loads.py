"""The files that a JavaScript runner loads for a test that does not import them: set-up, mocks and snapshots."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from repomap.frameworks.globs import matches_pattern
from repomap.frameworks.model import Project
from repomap.frameworks.runners import script_scopes as scopes
from repomap.frameworks.runners.script_values import merged
from repomap.languages.workspace import folder_of, folders_above, join, name_of

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
_MOCK = re.compile(
    r"""^[ \t]*+(?:jest|vi)\s*+\.(?:mock|doMock)\(\s*+(?:import\(\s*+)?["']([^"'\n]++)["']\s*+\)""", re.MULTILINE
)
_ROOT = re.compile(r"^(?:<rootDir>|[@~])/")


class _Runner(NamedTuple):
    name: str
    configs: tuple[str, ...]  # the first that is there counts
    set_up_keys: tuple[str, ...]
    scope: scopes.Scope


def _named(*stems: str) -> tuple[str, ...]:
    return tuple(stem + ending for stem in stems for ending in (".ts", ".mts", ".js", ".mjs", ".cjs", ".json"))


_JEST_KEYS = ("setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "testEnvironment")
_JEST = _Runner("jest", (*_named("jest.config"), "package.json"), _JEST_KEYS, scopes.jest)
_RUNNERS = (
    _JEST,
    _Runner("vitest", _named("vitest.config", "vite.config"), ("setupFiles", "globalSetup"), scopes.vitest),
    _Runner("mocha", (*_named(".mocharc"), ".mocharc.yml", "package.json"), ("require", "file"), scopes.mocha),
    _Runner("playwright", _named("playwright.config"), ("globalSetup", "globalTeardown"), scopes.playwright),
)


def set_up_files(project: Project, test: str) -> Iterator[str]:
    """Yield what the nearest configuration of each runner runs before a test, unless it leaves that test out."""
    is_for_playwright = any(link.specifier.startswith("@playwright/") for link in project.links(test))
    for runner in (each for each in _RUNNERS if each.name == "playwright" or not is_for_playwright):
        folder, settings = _nearest_settings(project, runner, test)
        yield from _set_up_by(project, runner, folder, settings, test) if settings else ()


def snapshot_of(project: Project, test: str) -> str | None:
    snapshot = join(folder_of(test), "__snapshots__", f"{name_of(test)}.snap")
    return snapshot if snapshot in project.ending_with(name_of(snapshot), with_skipped=True) else None


def manual_mocks(project: Project, path: str) -> Iterator[tuple[int, str]]:
    """Yield each file of `__mocks__` that `jest.mock` or `vi.mock` puts in a module's place, with the call's line."""
    text, line, counted = project.text(path), 1, 0
    for call in _MOCK.finditer(text) if "ock(" in text else ():
        line, counted = line + text.count("\n", counted, call.start()), call.start()
        imported = [link.target for link in project.links(path) if link.specifier == call[1] and link.target]
        if imported or call[1].startswith("."):
            modules = imported or [join(folder_of(path), call[1])]
        else:  # an alias for the package or its sources
            inside = _ROOT.sub("", call[1])
            modules = [join(at, src, inside) for at in folders_above(path) for src in ("", "src") if "/" in call[1]]
        stems = (re.sub(r"\.[cm]?[jt]sx?$", "", each) for each in modules)
        places = [
            join(folder_of(each), "__mocks__", name_of(each)) for stem in stems for each in (stem, f"{stem}/index")
        ]
        if mock := _module(project, *places) or _mock_of_package(project, path, call[1]):
            yield line, mock


def mocked_packages(project: Project, path: str) -> Iterator[tuple[int, str]]:
    """Yield the mocks that Jest puts in place of the packages that a file imports, without being asked."""
    packages = [link for link in project.links(path) if link.outcome == "external" and link.kind == "import"]
    has_jest = bool(packages) and project.derived(_has_jest, folder_of(path))
    for link in packages if has_jest else ():
        if mock := _mapped(project, path, link.specifier) or _mock_of_package(project, path, link.specifier):
            yield link.line, mock


def _mapped(project: Project, path: str, specifier: str) -> str | None:
    """Return the file that the first matching pattern of `moduleNameMapper` names."""
    folder, settings = _nearest_settings(project, _JEST, path)
    for pattern, target in merged([settings.get("moduleNameMapper", {})]).items():
        if isinstance(pattern, str) and isinstance(target, str) and matches_pattern(specifier, _unescaped(pattern)):
            return _module(project, join(_root(folder, settings), _ROOT.sub("", target)))
    return None


def _unescaped(key: str) -> str:
    return key.replace("\\\\", "\\")


def _mock_of_package(project: Project, path: str, name: str) -> str | None:
    if name.startswith("."):
        return None
    found = project.derived(_mocks_named, name)
    return next((found[folder] for folder in folders_above(path) if folder in found), None)


def _mocks_named(project: Project, name: str) -> dict[str, str]:
    """Return the mocks of a package by the folder that holds their `__mocks__`, unless they mock a file there."""
    found: dict[str, str] = {}
    for tail in (f"__mocks__/{name}{ending}" for ending in _ENDINGS[:4]):
        for mock in project.ending_with(tail):
            folder = mock.removesuffix(tail).rstrip("/")
            found |= {} if _module(project, join(folder, name)) else {folder: mock}
    return found


def _has_jest(project: Project, folder: str) -> bool:
    manifests = (join(each, "package.json") for each in folders_above(join(folder, "_")))
    return any(
        re.search(r'"(?:jest|react-scripts)"', project.text(each)) for each in manifests if each in project.files
    )


def _nearest_settings(project: Project, runner: _Runner, path: str) -> tuple[str, scopes.Settings]:
    found = ((folder, project.derived(_settings, runner, folder)) for folder in folders_above(path))
    return next((each for each in found if each[1]), ("", {}))


def _root(folder: str, settings: scopes.Settings) -> str:
    given = settings.get("rootDir", settings.get("root"))
    return join(folder, given) if isinstance(given, str) else folder


def _settings(project: Project, runner: _Runner, folder: str) -> scopes.Settings:
    config = next((each for name in runner.configs if (each := join(folder, name)) in project.files), None)
    settings = scopes.settings_in(project, config, runner.name) if config else {}
    return settings if config and (runner.name != "vitest" or "test" in settings) else {}


def _set_up_by(project: Project, runner: _Runner, folder: str, settings: scopes.Settings, test: str) -> Iterator[str]:
    if runner.scope(project, folder, settings, test) is False:
        return
    own = merged([settings.get("test", {})]) if runner.name == "vitest" else settings
    root = _root(folder, {**settings, **own})
    for written in (each for key in runner.set_up_keys for each in _items(own.get(key)) if isinstance(each, str)):
        if file := _module(project, join(root, _ROOT.sub("", written))):
            yield file
    for inner in (each for each in _items(own.get("projects")) if isinstance(each, dict)):
        yield from _set_up_by(project, runner, root, inner, test)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _module(project: Project, *places: str) -> str | None:
    paths = (place + ending for place in places for ending in ("", *_ENDINGS))
    return next((each for each in paths if each in project.files), None)
