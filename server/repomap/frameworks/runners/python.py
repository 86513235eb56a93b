"""pytest, Django's runner and unittest."""

import configparser
import glob
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from repomap.frameworks.model import Project
from repomap.frameworks.runners.invocations import Invocation, invocations_of
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_above, files_in, nearest_folder, operand, relative
from repomap.languages.manifests import read_toml, strings, table
from repomap.languages.model import Symbol
from repomap.languages.workspace import folder_of, folders_above, is_within, join, name_of, only_closest

_PYTEST_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "Pipfile", "*requirements*.txt", "conftest.py")
_PYTEST_SETS_UP_DJANGO = re.compile(r"pytest[-_]django|django\.setup\(")
_COLLECTED = re.compile(r"(?:test_.*|tests|.*_test)\.py")
_ENVIRONMENT = ("PYTHONPATH", "DJANGO_SETTINGS_MODULE")
_NO_INVOCATION = Invocation("", "", {}, ())


class _PytestConfig(NamedTuple):
    folder: str
    settings: Mapping[str, Any]


def launches(project: Project, path: str) -> Iterator[Launch]:
    configs = (project.derived(_pytest_config, each) for each in files_above(project, path, *_PYTEST_FILES))
    config, manage = next(filter(None, configs), None), _django_script(project, path)
    if _needs_pytest(project, path):
        yield _pytest(project, path, config)
    elif manage and not _gives_django_to_pytest(project, path, manage, config):
        yield _django(project, path, manage)
    elif (
        not config
        and not invocations_of(project, path, "pytest")
        and (runs := invocations_of(project, path, "-m", "unittest"))
    ):
        yield _unittest(project, path, runs[0])
    else:
        yield _pytest(project, path, config)


def _needs_pytest(project: Project, path: str) -> bool:
    """Return whether the file has tests that unittest would pass over, or uses pytest."""
    symbols, text = project.symbols(path), project.text(path)
    classes = [each.signature for each in symbols if each.kind == "class"]
    bases = {name for each in classes for name in re.findall(r"\w+", each.partition("(")[2])}

    def is_plain(test: Symbol) -> bool:
        if test.parent < 0:  # beside classes, one with parameters is more likely a helper
            return not classes or "()" in test.signature
        holder = symbols[test.parent]
        return holder.name not in bases and bool(re.fullmatch(r"class Test\w*(?:\((?:object)?\))?:?", holder.signature))

    return bool(re.search(r"(?m)^(?:import|from) pytest\b", text)) or any(
        is_plain(each) for each in symbols if each.test == "named"
    )


def _django_script(project: Project, path: str) -> str | None:
    uses_django = "django" in project.text(path)
    above = (each for each in files_above(project, path, "manage.py") if uses_django or "django" in project.text(each))
    return next(above, None) or (only_closest(path, project.ending_with("manage.py")) if uses_django else None)


def _gives_django_to_pytest(project: Project, path: str, manage: str, config: _PytestConfig | None) -> bool:
    if config and "DJANGO_SETTINGS_MODULE" in str(config.settings).upper():
        return True
    by_pytest, by_django = invocations_of(project, path, "pytest"), invocations_of(project, manage, "manage.py", "test")
    if by_django and not by_pytest:
        return False
    manifests = [
        *files_above(project, path, *_MANIFESTS),
        *files_in(project, join(folder_of(manage), "requirements"), "*"),
    ]
    is_set_up = any(_PYTEST_SETS_UP_DJANGO.search(project.text(each)) for each in manifests)
    return bool(config and is_within(f"{config.folder}/", folder_of(manage))) or (
        is_set_up and bool(config or by_pytest)
    )


def _pytest_config(project: Project, path: str) -> _PytestConfig | None:
    text, name = project.text(path), name_of(path)
    if name.endswith(".toml"):
        holder = table(read_toml(text), "tool") if name == "pyproject.toml" else {"pytest": {}} | read_toml(text)
        settings = table(holder, "pytest", "ini_options") or table(holder, "pytest")
        return _PytestConfig(folder_of(path), settings) if "pytest" in holder else None
    parser, section = configparser.RawConfigParser(strict=False), "tool:pytest" if name == "setup.cfg" else "pytest"
    try:
        parser.read_string(text)
        return _PytestConfig(folder_of(path), dict(parser[section]))
    except (configparser.Error, KeyError):
        return _PytestConfig(folder_of(path), {}) if "pytest" in name else None


def _pytest(project: Project, path: str, config: _PytestConfig | None) -> Launch:
    home = nearest_folder(project, path, "pyproject.toml", "setup.py", "manage.py") or ""
    runs = invocations_of(project, path, "pytest")
    # From a configuration's folder that holds only tests, the code could not be imported.
    folder = config.folder if config and not re.search(r"(?:^|/)tests?(?:/|$)", relative(config.folder, home)) else home
    usual = next((each for each in runs if each.folder == folder), _NO_INVOCATION)
    options = (*usual.carried("--ds", "--import-mode"), *_without_deselection(project, path, config))
    program = (*usual.with_environment(*_ENVIRONMENT), "python", "-m", "pytest", *options)
    # pytest reads "[" and "::" in an argument as a part of a test's name, and has no way to escape them.
    nameable = next(each for each in (path, *folders_above(path)) if not re.search(r"\[|::", relative(each, folder)))
    if nameable != path:
        only_this = f"--override-ini=python_files={shlex.quote(glob.escape(name_of(path)))}"
        return Launch("pytest", folder, (*program, only_this), (operand(nameable, folder),))
    # One run reads one configuration, and a file that pytest would not collect by itself often needs more set-up.
    batch = f"{config and config.folder} {bool(_COLLECTED.fullmatch(name_of(path)))}"
    return Launch("pytest", folder, program, (operand(path, folder),), batch=batch)


def _without_deselection(project: Project, path: str, config: _PytestConfig | None) -> Iterator[str]:
    """Yield the options that undo a `-m` or `-k` of the configuration, if that may leave the file's tests out."""
    written = config.settings.get("addopts", "") if config else ""
    try:
        words = shlex.split(written) if isinstance(written, str) else strings(written)
    except ValueError:
        return
    spaced = [part for word in words for part in (re.split(r"(?<=^-[mk])[ =]?(?=.)", word, maxsplit=1))]
    for option in ("-m", "-k"):
        for expression in _NO_INVOCATION._replace(words=tuple(spaced)).values(option)[-1:]:
            names = set(re.findall(r"\w+", expression.lower())) - {"and", "or", "not"}
            only_excludes = re.fullmatch(r"not \w+(?: and not \w+)*|not \([\w ]*\)", expression)
            if not only_excludes or any(name in f"{path} {project.text(path)}".lower() for name in names):
                yield from (option, "")


def _django(project: Project, path: str, manage: str) -> Launch:
    folder = folder_of(manage)
    usual = next(iter(invocations_of(project, manage, "manage.py", "test")), _NO_INVOCATION)
    program = (
        *usual.with_environment("DJANGO_SETTINGS_MODULE"),
        "python",
        "manage.py",
        "test",
        *usual.carried("--settings"),
    )
    if label := _module_name(path, folder):
        return Launch("Django", folder, program, (label,))
    pattern = f"--pattern={glob.escape(name_of(path))}"
    return Launch("Django", folder, (*program, pattern), (f"./{relative(folder_of(path), folder)}",))


def _unittest(project: Project, path: str, usual: Invocation) -> Launch:
    program = (*usual.with_environment(*_ENVIRONMENT), "python", "-m", "unittest")
    if join(folder_of(path), "__init__.py") in project.files and (name := _module_name(path, usual.folder)):
        return Launch("unittest", usual.folder, program, (name,))
    start, pattern = operand(folder_of(path), usual.folder), glob.escape(name_of(path))
    return Launch("unittest", usual.folder, (*program, "discover", "-s", start, f"--pattern={pattern}"))


def _module_name(path: str, folder: str) -> str:
    """Return the dotted name by which a file is imported from a folder, or "" if it has none."""
    stem = relative(path, folder).removesuffix(".py").removesuffix("/__init__")
    return "" if "." in stem or stem.startswith("-") else stem.replace("/", ".")
