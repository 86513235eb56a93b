"""Which target of a Cargo package each file is compiled into, under which module path and on which conditions."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.frameworks.model import Project
from repomap.frameworks.runners.layout import text_in
from repomap.languages.manifests import items, read_toml, string, strings, table
from repomap.languages.workspace import join

_TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}
_CONDITION = re.compile(r"#\[cfg\(([^\[\]]*)\)\]|#\[cfg_attr\(([^\[\]]*?),\s*ignore\b")
_INNER_CONDITION = re.compile(r"^[ \t]*#!\[cfg\(([^\[\]]*)\)\]", re.MULTILINE)


class Module(NamedTuple):
    target: tuple[str, ...]  # the options that select it
    names: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    is_certain: bool = True  # no macro, which may add conditions, declares it or a module above it


def modules_of(project: Project, folder: str) -> dict[str, Module]:
    """Return a package's files. Of several targets that hold one, the library comes first."""
    found: dict[str, Module] = {}
    for root in _targets(project, folder):
        ahead = deque([root])
        while ahead:
            path, module = ahead.popleft()
            if path in project.files and path not in found:
                inner = _INNER_CONDITION.findall(project.text(path))
                found[path] = module._replace(conditions=(*module.conditions, *inner))
                ahead += _submodules(project, path, found[path])
    return found


def attributes_above(lines: Sequence[str], line: int) -> str:
    """Return a line with those above it, back to the end of the item before."""
    first = line - 1
    while first and not re.search(r"[;{}]$", lines[first - 1].partition("//")[0].rstrip()):
        first -= 1
    return "\n".join(each for each in lines[first:line] if not each.lstrip().startswith("//"))


def conditions_in(attributes: str) -> list[str]:
    return [needed or f"not({ignored})" for needed, ignored in _CONDITION.findall(attributes)]


def _submodules(project: Project, path: str, module: Module) -> Iterator[tuple[str, Module]]:
    links = [each for each in project.links(path) if each.kind == "mod" and each.target]
    lines = project.text(path).split("\n") if links else []
    for link in links:
        inline = [
            each
            for each in project.symbols(path)
            if each.kind == "module" and each.name_line < link.line <= each.end_line
        ]
        attributes = "".join(attributes_above(lines, at) for at in (*(each.name_line for each in inline), link.line))
        is_plain = re.match(r"\s*" * bool(inline) + r"(?:#\[.*\]\s*)?(?:pub\b[^;{]*)?mod\b", lines[link.line - 1])
        names = (*module.names, *(each.name for each in inline), link.specifier)
        conditions = (*module.conditions, *conditions_in(attributes))
        yield link.target, Module(module.target, names, conditions, module.is_certain and bool(is_plain))


def _targets(project: Project, folder: str) -> Iterator[tuple[str, Module]]:
    manifest = read_toml(text_in(project, folder, "Cargo.toml"))
    yield join(folder, string(manifest, "lib", "path") or "src/lib.rs"), Module(("--lib",))
    for kind, home in _TARGET_FOLDERS.items():
        by_layout = re.compile(rf"{re.escape(join(folder, home))}/([^/]+?)(?:/main)?\.rs")
        paths = {found[1]: found[0] for path in sorted(project.files) if (found := by_layout.fullmatch(path))}
        if kind == "bin":
            paths = {string(manifest, "package", "name"): join(folder, "src/main.rs")} | paths
        for target in items(manifest, kind):
            name, written = string(target, "name"), string(target, "path")
            required = tuple(f'feature = "{each}"' for each in strings(target, "required-features"))
            yield join(folder, written) if written else paths.get(name, ""), Module((f"--{kind}={name}",), (), required)
        if table(manifest, "package").get("autobenches" if kind == "bench" else f"auto{kind}s", True):
            yield from ((path, Module((f"--{kind}={name}",))) for name, path in paths.items())
