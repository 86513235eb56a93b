"""Which of a project's JavaScript runners and configurations takes a test file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.frameworks.globs import matches_glob
from repomap.frameworks.model import UNKNOWN_PART, Project
from repomap.frameworks.runners.invocations import Invocation, invocations_of
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_above, files_in, nearest_folder, operand, relative
from repomap.frameworks.runners.script_runners import JEST, NODE, PLAYWRIGHT, RUNNERS, VITEST, Runner
from repomap.frameworks.runners.script_scopes import Settings, Verdict, settings_in
from repomap.frameworks.runners.script_values import merged
from repomap.languages.manifests import read_json, strings, table
from repomap.languages.workspace import folder_of, folders_above, join, name_of

_TEST_FUNCTION = r"(?:\w*[tT]est|it|describe|expect)"
_ENVIRONMENT = ("NODE_OPTIONS", "NODE_ENV", "TZ", "TS_NODE_PROJECT")
_MISREAD_BY_NODE = re.compile(r"[][{}*?\\]|[+@!]\(|^[-!#]")
_MOST_MODULES = 50


class _Suite(NamedTuple):
    """One way in which the project runs tests."""

    runner: Runner
    invocation: Invocation  # made up, if only a configuration or a dependency shows the runner
    config: str = ""
    is_declared: bool = True  # by more than a dependency


def launches(project: Project, path: str) -> Iterator[Launch]:
    imported = _imported_runner(project, path)
    suites = [each for each in project.derived(_suites_in, folder_of(path)) if _may_run(project, each, path, imported)]
    if imported and not suites:
        runner = next(each for each in (JEST, *RUNNERS) if each.name == imported)
        suites = [_Suite(runner, _bare(nearest_folder(project, path, "package.json") or ""))]
    if suites:
        yield _launch(project, min(suites, key=lambda each: _misfit(project, each, path)), path)


def _imported_runner(project: Project, path: str) -> str:
    """Return the runner from which a file takes `test`, also through the project's own fixtures; or ""."""
    ahead = [path]
    for file in ahead:
        links = [each for each in project.links(file) if each.kind != "type-import"]
        for runner in sorted(RUNNERS, key=lambda each: each is PLAYWRIGHT):  # others borrow its `expect`
            if any(re.fullmatch(runner.imported_as, each.specifier) for each in links if not each.target):
                return runner.name
        for link in links:
            gives_test = any(re.fullmatch(_TEST_FUNCTION, each.local) for each in link.bindings)
            if (file != path or gives_test) and link.target in project.files and len(ahead) < _MOST_MODULES:
                ahead += [link.target] * (link.target not in ahead)
    return ""


def _may_run(project: Project, suite: _Suite, path: str, imported: str) -> bool:
    if imported:
        return suite.runner.name == imported or (suite.runner.name == "Angular" and imported == VITEST.name)
    if suite.runner is PLAYWRIGHT:  # it has no globals
        return bool(re.search(r"(?:import|const) (?:\{[^{}]{0,500})?\b\w*[tT]est\b", project.text(path)))
    return True


def _misfit(project: Project, suite: _Suite, path: str) -> tuple[int, ...]:
    """Return a key under which the suite that most likely runs a file is the least."""
    verdict, settings, text = _verdict(project, suite, path), _settings(project, suite), project.text(path)
    uses_globals_of = next((each.name for each in RUNNERS if re.search(each.used_as, text)), "")
    is_named = _is_named_by(suite, settings, path)
    has_globals = "--globals" in suite.invocation.words or merged([settings.get("test", {})]).get("globals")
    return (
        verdict is False,
        is_named is False,
        suite.runner.name != (uses_globals_of or suite.runner.name),
        not suite.is_declared,
        -len(suite.invocation.folder),
        not is_named,
        suite.runner is VITEST and not has_globals and "vitest" not in text,
        verdict is None,
    )


def _is_named_by(suite: _Suite, settings: Settings, path: str) -> Verdict:
    """Return whether the paths that the project hands to the runner take in the file; None if it hands none."""
    invocation, runner = suite.invocation, suite.runner
    values = invocation.values(*runner.config_options, *runner.carried)
    words = [each for each in (*invocation.words, *strings(settings, "spec")) if each[:1] != "-" and each not in values]
    seen = relative(path, invocation.folder)
    places = (seen, *folders_above(seen))
    if any(matches_glob(place, [word.rstrip("/")]) for word in words for place in places):
        return True
    return False if any("/" in word and UNKNOWN_PART not in word for word in words) else None


def _settings(project: Project, suite: _Suite) -> Settings:
    return project.derived(settings_in, suite.config, suite.runner.name.lower()) if suite.config else {}


def _verdict(project: Project, suite: _Suite, path: str) -> Verdict:
    runner, invocation, settings = suite.runner, suite.invocation, dict(_settings(project, suite))
    # Jest and Playwright start from the configuration's folder, the others from the working folder.
    start = folder_of(suite.config) if suite.config and runner in (JEST, PLAYWRIGHT) else invocation.folder
    for root in invocation.values("--root", "--rootDir", "--dir"):
        start, settings = join(invocation.folder, root), settings | {"root": ".", "rootDir": "."}
    return runner.scope(project, start, settings, path)


def _launch(project: Project, suite: _Suite, path: str) -> Launch:
    runner, invocation = suite.runner, suite.invocation
    options = [*invocation.carried(*runner.config_options), *invocation.carried(*runner.carried)]
    options += (word for word in invocation.words if re.fullmatch(runner.carried_flags, word))
    program, verdict = runner.program.split(), _verdict(project, suite, path)
    if runner.name == NODE.name and _MISREAD_BY_NODE.search(relative(path, invocation.folder)):
        # Node.js 22 reads the path as a glob, and 20 does not. Both run a file's tests when they run the file.
        program, batch = program[:-1], path
    else:
        # The runner drops a file that it does not take, and fails only if none is left.
        batch = "" if verdict else f"{folder_of(path)}/*.{name_of(path).partition('.')[2]}"
    if verdict is not True and "passWithNoTests" in str(_settings(project, suite)):
        options.append("--passWithNoTests=false")
    words = (*invocation.with_environment(*_ENVIRONMENT), *program, *options)
    filters = (runner.escape(operand(path, invocation.folder)),)
    return Launch(runner.name, invocation.folder, words, filters, runner.spell, batch, verdict is False)


def _bare(folder: str, *words: str) -> Invocation:
    return Invocation(folder, "", {}, words)


def _suites_in(project: Project, folder: str) -> list[_Suite]:
    """Return the suites that may take the files of a folder."""
    path = join(folder, "_")
    called = [suite for runner in RUNNERS for suite in _called(project, runner, path)]
    named = {each.config for each in called if each.invocation.values(*each.runner.config_options)}
    configured = (each for runner in RUNNERS for each in _configured(project, runner, path) if each.config not in named)
    suites = [*called, *configured]
    for manifest in files_above(project, path, "package.json"):
        package, home = read_json(project.text(manifest)), folder_of(manifest)
        names = [*table(package, "dependencies"), *table(package, "devDependencies")]
        for runner in (each for each in RUNNERS if any(re.fullmatch(each.package, name) for name in names)):
            suites.append(_Suite(runner, _bare(home), _own_config(project, runner, home), is_declared=False))
    return suites


def _called(project: Project, runner: Runner, path: str) -> Iterator[_Suite]:
    for each in invocations_of(project, path, *runner.called_as) if runner.called_as else ():
        if runner.name == NODE.name and "--test" not in each.words:
            continue
        configs = [join(each.folder, name) for name in each.values(*runner.config_options)]
        yield _Suite(
            runner,
            _with_node_flags(project, runner, each, path),
            configs[-1] if configs else _own_config(project, runner, each.folder),
        )


def _with_node_flags(project: Project, runner: Runner, invocation: Invocation, path: str) -> Invocation:
    """Keep the flags of `node --flag node_modules/…/jest`, as for ES modules."""
    for outer in invocations_of(project, path, "node") if runner is JEST else ():
        flags = [word for word in outer.words if re.fullmatch(NODE.carried_flags, word)]
        if flags and outer.of("jest") == invocation:
            return invocation._replace(environment={"NODE_OPTIONS": " ".join(flags), **invocation.environment})
    return invocation


def _configured(project: Project, runner: Runner, path: str) -> Iterator[_Suite]:
    for folder in folders_above(path):
        own = _configs(project, runner, folder)
        yield from (_Suite(runner, _bare(folder), config) for config in own[:1])
        for config in (each for each in files_in(project, folder, *runner.other_configs) if each not in own):
            yield _Suite(runner, _bare(folder, runner.config_options[0], operand(config, folder)), config)


def _own_config(project: Project, runner: Runner, folder: str) -> str:
    """Return the configuration that the runner finds by itself. Only Vitest and Mocha look in the folders above."""
    folders: Sequence[str] = list(folders_above(join(folder, "_")))[: None if runner.name in ("Vitest", "Mocha") else 1]
    return next((config for each in folders for config in _configs(project, runner, each)), "")


def _configs(project: Project, runner: Runner, folder: str) -> list[str]:
    """Return the files of a folder that the runner finds by itself, and that say something about tests."""

    def is_about_tests(path: str) -> bool:
        if name_of(path) == "angular.json":  # other builders hand the tests to a runner with its own configuration
            return bool(re.search(r':(?:karma|unit-test)"', project.text(path)))
        if name_of(path) == "package.json":
            return runner.name.lower() in read_json(project.text(path))
        return not name_of(path).startswith("vite.") or bool(re.search(r"\btest\s*[:,]|vitest", project.text(path)))

    found = files_in(project, folder, *runner.own_configs)
    return [each for each in found if not re.search(r"\.config\.\w+\.\w+$", each) and is_about_tests(each)]
