"""The runners of JavaScript tests, and how each reads a path."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from repomap.frameworks.runners import script_scopes as scopes


class Runner(NamedTuple):
    name: str
    program: str
    called_as: tuple[str, ...]  # in the project's own commands
    package: str  # a pattern for the dependency that brings it
    imported_as: str = "(?!)"  # a pattern for the modules from which only its tests import
    used_as: str = "(?!)"  # a pattern for the text of tests that use its globals
    scope: scopes.Scope = scopes.any_file
    own_configs: tuple[str, ...] = ()  # globs for the files that it finds by itself, the preferred first
    other_configs: tuple[str, ...] = ()  # and for those that it must be told of
    config_options: tuple[str, ...] = ("--config", "-c")
    carried: tuple[str, ...] = ()  # options with a value, without which the tests may not load
    carried_flags: str = "(?!)"
    escape: Callable[[str], str] = str
    spell: Callable[[list[str]], Sequence[str]] = list


def _as_regular_expression(path: str) -> str:
    return re.sub(r"[][(){}^$*+?|\\]", r"\\\g<0>", path)


def _as_glob(path: str) -> str:
    """Tools differ in how a glob is escaped, but in all of them "?" matches the character."""
    return re.sub(r"[][(){}*!,\\]", "?", path)


_NODE_OPTIONS = ("--import", "--require", "-r", "--loader", "--experimental-loader", "--conditions", "--env-file")
_NODE_FLAGS = r"--experimental-(?!loader|test-coverage)[\w-]+|--expose-gc"

NODE = Runner(
    "Node.js",
    "node --test",
    ("node",),
    "(?!)",
    "node:test",
    carried=_NODE_OPTIONS,
    carried_flags=_NODE_FLAGS,
    config_options=(),
)
PLAYWRIGHT = Runner(
    "Playwright",
    "npx playwright test",
    ("playwright", "test"),
    "@playwright/test",
    r"@playwright/(?:test|experimental-ct-.*)|playwright/test|.*/playwright",
    scope=scopes.playwright,
    own_configs=("playwright.config.*",),
    other_configs=("playwright*.config.*", "playwright.config.*.*", "*.playwright.config.*"),
    escape=_as_regular_expression,
)
_CYPRESS = Runner(
    "Cypress",
    "npx cypress run",
    ("cypress", "run"),
    "cypress",
    "cypress",
    r"(?m)^\s*cy\s*\.\w+\(",
    scope=scopes.cypress,
    own_configs=("cypress.config.*",),
    other_configs=("cypress*.config.*",),
    config_options=("--config-file", "-C"),
    escape=_as_glob,
    spell=lambda paths: ["--spec", ",".join(paths)],
)
VITEST = Runner(
    "Vitest",
    "npx vitest run",
    ("vitest",),
    "vitest",
    "vitest|@effect/vitest",
    r"\bvi\.\w+\(|import\.meta\.vitest",
    scope=scopes.vitest,
    own_configs=("vitest.workspace.*", "vitest.config.*", "vite.config.*"),
    other_configs=("vitest*.config.*", "vitest.config.*.*"),
    carried=("--root", "--dir", "--environment", "--mode"),
    carried_flags="--globals|--dom",
)
JEST = Runner(
    "Jest",
    "npx jest --runTestsByPath",
    ("jest",),
    "(?:ts-)?jest",
    "@jest/globals",
    r"\bjest\.\w+\(",
    scope=scopes.jest,
    own_configs=("jest.config.*", "package.json"),
    other_configs=("jest*.config.*", "jest.config.*.*", "jest[-.]*.json"),
    carried=("--rootDir", "--env"),
)

# Where nothing else decides, the first takes the file.
RUNNERS = (
    PLAYWRIGHT,
    _CYPRESS,
    _CYPRESS._replace(program="npx cypress run --component", scope=scopes.cypress_components),
    JEST._replace(
        program="npx react-scripts test --watchAll=false --runTestsByPath",
        called_as=("react-scripts", "test"),
        package="react-scripts",
        own_configs=(),
        other_configs=(),
    ),
    Runner(
        "Angular",
        "npx ng test --watch=false",
        (),
        "(?!)",
        own_configs=("angular.json",),
        escape=_as_glob,
        spell=lambda paths: [f"--include={each}" for each in paths],
    ),
    VITEST,
    JEST,
    Runner(
        "Mocha",
        "npx mocha",
        ("mocha",),
        "mocha",
        "mocha",
        scope=scopes.mocha,
        own_configs=(".mocharc.*", "package.json"),
        config_options=("--config",),
        carried=(*_NODE_OPTIONS, "--file", "--ui", "-u", "--timeout", "-t"),
        carried_flags="--exit",
    ),
    Runner(
        "Bun",
        "bun test",
        ("bun", "test"),
        "(?!)",
        "bun:test",
        carried=("--preload",),
        config_options=(),
        escape=lambda path: f"./{path.removeprefix('./')}",
    ),
    NODE,
    NODE._replace(program="npx tsx --test", called_as=("tsx",)),
)
