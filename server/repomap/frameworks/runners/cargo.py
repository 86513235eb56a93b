"""`cargo test`, with the target, the module path and the features under which a file's tests are compiled."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import partial
from typing import Any

from repomap.frameworks.model import Project
from repomap.frameworks.runners.cargo_modules import Module, attributes_above, conditions_in, modules_of
from repomap.frameworks.runners.conditions import IS_ARM, SYSTEM, Condition, subsets
from repomap.frameworks.runners.invocations import invocations_of
from repomap.frameworks.runners.launch import Launch
from repomap.frameworks.runners.layout import files_above
from repomap.languages.manifests import read_toml, strings, table
from repomap.languages.model import Symbol
from repomap.languages.workspace import folder_of, join

_FAMILY = "windows" if SYSTEM == "windows" else "unix"
_HERE = {
    *("test", "debug_assertions", _FAMILY, f"target_family={_FAMILY}"),
    *(f"target_os={SYSTEM.replace('darwin', 'macos')}", f"target_arch={'aarch64' if IS_ARM else 'x86_64'}"),
}
_MAKES_MODULES = re.compile(r"\binclude!|\bautomod\b|\bmod [$#]")
_JUDGED = ("windows", "unix", "target_family", "target_os", "target_arch", "miri", "doc", "docsrs")


def launches(project: Project, path: str) -> Iterator[Launch]:
    manifests = ((each, project.derived(_manifest, each)) for each in files_above(project, path, "Cargo.toml"))
    folder, manifest = next(((folder_of(at), each) for at, each in manifests if "package" in each), ("", {}))
    if not manifest:
        return
    modules = project.derived(modules_of, folder)
    if path not in modules and not any(_MAKES_MODULES.search(project.text(each)) for each in modules):
        return  # no target compiles it
    module = modules.get(path) or Module(("--all-targets",), is_certain=False)
    conditions = {f"all({', '.join([*module.conditions, *each])})": None for each in _tests_conditions(project, path)}
    features = _Features(project, path, folder, manifest)
    together = features.options_for(f"all({', '.join(conditions)})")
    choices = [together] if together is not None else [features.options_for(each) for each in conditions]
    if not module.is_certain and table(manifest, "features"):  # a macro may ask for a feature, or for its absence
        choices.append(("--all-features",))
    filters = ("::".join(module.names) + "::",) * bool(module.names and module.is_certain)
    for options in dict.fromkeys(each for each in choices if each is not None):
        program = ("cargo", "test", *module.target, *options)
        yield Launch("Cargo", folder, program, filters, _after_dashes)


def _after_dashes(filters: list[str]) -> Sequence[str]:
    return ["--", *filters]


def _manifest(project: Project, path: str) -> dict[str, Any]:
    return read_toml(project.text(path))


def _tests_conditions(project: Project, path: str) -> list[list[str]]:
    """Return for each test the conditions on it and on the modules around it."""
    symbols, lines = project.symbols(path), project.text(path).split("\n")

    def around(symbol: Symbol) -> list[str]:
        outer = around(symbols[symbol.parent]) if symbol.parent >= 0 else []
        return outer + conditions_in(attributes_above(lines, symbol.name_line))

    return [around(each) for each in symbols if each.test == "case"] or [[]]


class _Features:
    def __init__(self, project: Project, path: str, folder: str, manifest: dict[str, Any]) -> None:
        self._table = table(manifest, "features")
        self._sets_own_cfg = join(folder, "build.rs") in project.files or any(
            "--cfg" in project.text(each) for each in project.ending_with(".cargo/config.toml")
        )
        commands = (("cargo", "test"), ("cargo", "nextest", "run"))
        usual = [
            [*self._table]
            if "--all-features" in each.words
            else re.findall(r"[\w-]+", " ".join(each.values("--features", "-F")))
            for program in commands
            for each in invocations_of(project, path, *program)
        ]
        self._usual = min(({*each} & self._table.keys() - {"default"} for each in usual), key=len, default=set())

    def options_for(self, text: str) -> tuple[str, ...] | None:
        """Return the options that turn on the fewest features under which a condition holds, or None if none do."""
        condition = Condition(text)
        named = sorted(name.removeprefix("feature=") for name in condition.names if name.startswith("feature="))
        for base in (self._usual | {"default"}, {"default"}, set()):
            for added in subsets(named):
                chosen = base | set(added)
                if condition.may_hold(partial(self._is_set, self._with_implied(chosen))):
                    listed = ",".join(sorted(chosen - {"default"}))
                    return ("--no-default-features",) * ("default" not in chosen) + (f"--features={listed}",) * bool(
                        listed
                    )
        return None

    def _with_implied(self, chosen: Set[str]) -> set[str]:
        found, ahead = set(), list(chosen)
        while ahead:
            if (name := ahead.pop()) not in found:
                found.add(name)
                ahead += (each.partition("/")[0] for each in strings(self._table, name))
        return found

    def _is_set(self, features: Set[str], name: str) -> bool | None:
        key, _, value = name.partition("=")
        if key == "feature":
            return value in features
        if name in _HERE or key in _JUDGED:
            return name in _HERE
        return None if self._sets_own_cfg or key.startswith(("target_", "panic")) else False
