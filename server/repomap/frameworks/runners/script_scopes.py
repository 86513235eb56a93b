"""Whether the configuration of a JavaScript runner takes a file: True, False, or None if that is computed."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from repomap.frameworks.globs import matches_glob, matches_pattern
from repomap.frameworks.model import Project
from repomap.frameworks.runners.layout import relative
from repomap.frameworks.runners.script_values import UNKNOWN, RegExp, exported_value, merged
from repomap.languages.workspace import folder_of, folders_above, is_within, join

Verdict = bool | None
Settings = Mapping[Any, Any]
Scope = Callable[[Project, str, Settings, str], Verdict]  # given the folder that the settings start from, and a path

_NAMED_AS_TEST = "**/*.{test,spec}.?(c|m)[jt]s?(x)"
_JEST_TESTS = ["**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)"]


def vitest(project: Project, folder: str, settings: Settings, path: str) -> Verdict:
    test = merged([settings.get("test", {})]) | {key: settings[key] for key in settings.keys() & {"root", UNKNOWN}}
    root = _folder(folder, test.get("root", "."))
    if root is None or (start := _folder(root, test.get("dir", "."))) is None:
        return None
    if projects := test.get("projects", test.get("workspace", [])):
        inherited = {key: value for key, value in test.items() if key not in ("projects", "workspace", "root")}
        return _any(_vitest_project(project, root, inherited, each, path) for each in _listed(projects))
    included = [*_listed(test.get("include", _NAMED_AS_TEST)), *_listed(test.get("includeSource", []))]
    seen = relative(path, start)
    is_excluded = _any(_globs(each, test.get("exclude", [])) for each in (seen, *folders_above(seen)) if each)
    verdict = _all(is_within(path, start), _globs(seen, included), _not(is_excluded))
    return _unless_partial(verdict, test, "include")


def _vitest_project(project: Project, root: str, inherited: Settings, entry: Any, path: str) -> Verdict:
    if isinstance(entry, dict):
        base = inherited if entry.get("extends") is True else {}
        return vitest(project, root, entry | {"test": merged([base, entry.get("test", {})])}, path)
    return _listed_project(root, entry, path)


def _listed_project(root: str, glob: Any, path: str) -> Verdict:
    """Judge a project that is named by a glob. Its own configuration, if it has one, is found from the file."""
    if not isinstance(glob, str) or ".config" in glob:
        return None
    folders = (relative(each, root) for each in folders_above(path))
    return None if any(matches_glob(each, [glob.removeprefix("<rootDir>/").rstrip("/")]) for each in folders) else False


def jest(project: Project, folder: str, settings: Settings, path: str) -> Verdict:
    if (root := _folder(folder, settings.get("rootDir", "."))) is None:
        return None
    if projects := settings.get("projects", []):
        return _any(
            jest(project, root, each, path) if isinstance(each, dict) else _listed_project(root, each, path)
            for each in _listed(projects)
        )

    def rooted(key: str, default: Any) -> list[Any]:
        """Return the values of a setting, for a path that is seen from the root as "/root/…"."""
        values = _listed(settings.get(key, default))
        return [each.replace("<rootDir>", "/root") if isinstance(each, str) else each for each in values]

    seen = f"/root/{relative(path, root)}"
    homes = [_folder(root, each) for each in _listed(settings.get("roots", "."))]
    is_inside = _any(None if each is None else is_within(path, each) for each in homes)
    is_ignored = _patterns(seen, rooted("testPathIgnorePatterns", []) + rooted("modulePathIgnorePatterns", []))
    extensions = _listed(settings.get("moduleFileExtensions", ["js", "jsx", "ts", "tsx"]))
    is_inside = _all(is_inside, path.rpartition(".")[2] in extensions or None)  # the others depend on its version
    if "testRegex" in settings:
        return _all(is_inside, _patterns(seen, rooted("testRegex", [])), _not(is_ignored))
    globs = [
        each.replace("/root", "root", 1) if isinstance(each, str) else each for each in rooted("testMatch", _JEST_TESTS)
    ]
    return _unless_partial(_all(is_inside, _globs(seen[1:], globs), _not(is_ignored)), settings, "testMatch")


def playwright(project: Project, folder: str, settings: Settings, path: str) -> Verdict:
    def takes(own: Settings) -> Verdict:
        if (start := _folder(folder, own.get("testDir", "."))) is None:
            return None
        is_taken = _all(
            _anywhere(path, own.get("testMatch", _NAMED_AS_TEST)), _not(_anywhere(path, own.get("testIgnore", [])))
        )
        verdict = _all(is_within(path, start), is_taken, None if own.keys() & {"grep", "grepInvert"} else True)
        return _unless_partial(verdict, own, "testDir")

    return _any(takes(merged([settings, each])) for each in _listed(settings.get("projects", [])) or [{}])


def cypress(project: Project, folder: str, settings: Settings, path: str) -> Verdict:
    e2e, seen = merged([settings.get("e2e", {})]), relative(path, folder)
    is_taken = _globs(seen, e2e.get("specPattern", "cypress/e2e/**/*.cy.{js,jsx,ts,tsx}"))
    return _all(is_taken, _not(_anywhere(seen, e2e.get("excludeSpecPattern", []))))


def cypress_components(project: Project, folder: str, settings: Settings, path: str) -> Verdict:
    pattern = merged([settings.get("component", {})]).get("specPattern", "**/*.cy.{js,jsx,ts,tsx}")
    is_e2e = cypress(project, folder, settings, path)
    return _all("component" in settings, _globs(relative(path, folder), pattern), not is_e2e)


def mocha(project: Project, folder: str, settings: Settings, path: str) -> Verdict:
    return _not(_globs(relative(path, folder), settings.get("ignore", settings.get("exclude", []))))


def any_file(project: Project, folder: str, settings: Settings, path: str) -> Verdict:
    return True


def settings_in(project: Project, path: str, key: str) -> Settings:
    """Return the settings in a configuration file; in package.json, those under `key`."""
    value = exported_value(project, path)
    if ".workspace." in path:
        return {"test": {"projects": value or [UNKNOWN]}}
    return merged([value.get(key, {}) if path == join(folder_of(path), "package.json") and value else value])


def _folder(base: str, written: Any) -> str | None:
    return join(base, written.replace("<rootDir>", ".")) if isinstance(written, str) else None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _globs(path: str, globs: Any) -> Verdict:
    known = [each for each in _listed(globs) if isinstance(each, str)]
    return matches_glob(path, known) or (None if len(known) < len(_listed(globs)) else False)


def _patterns(path: str, patterns: list[Any]) -> Verdict:
    texts = (each.pattern if isinstance(each, RegExp) else each for each in patterns)
    return _any(matches_pattern(path, each) if isinstance(each, str) else None for each in texts)


def _anywhere(path: str, patterns: Any) -> Verdict:
    """Match regular expressions, and globs that may start in any folder."""
    return _any(
        matches_glob(path, [f"**/{each}"]) if isinstance(each, str) else _patterns(f"/{path}", [each])
        for each in _listed(patterns)
    )


def _unless_partial(verdict: Verdict, settings: Settings, key: str) -> Verdict:
    """Doubt a verdict that rests on a default, where an unknown base may have set the key."""
    return None if UNKNOWN in settings and key not in settings else verdict


def _any(verdicts: Iterable[Verdict]) -> Verdict:
    return _not(_all(*map(_not, verdicts)))


def _all(*verdicts: Verdict) -> Verdict:
    return False if False in verdicts else None if None in verdicts else True


def _not(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict
