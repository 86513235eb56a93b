"""What Nuxt imports unasked: the components and the exports of some folders."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from repomap.frameworks.globs import matches_glob
from repomap.frameworks.markup.model import Exposed, Group, MarkupProject
from repomap.frameworks.model import Project
from repomap.frameworks.runners.script_values import exported_value, merged
from repomap.languages.model import WHOLE
from repomap.languages.workspace import folder_of, folders_above, is_within, join, name_of

_CONFIGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
_COMPONENT_ENDING = re.compile(r"(?:\.(?:client|server|global|island))*\.(?:vue|[jt]sx?)$")
_EXPORT = re.compile(
    r"^export\s+(?:(?:declare|async|abstract|const(?=\s+enum))\s+)*"
    r"(?:(?:function\*?|const|let|var|class|enum|type|interface)\s+(?P<name>[\w$]+)"
    r"|(?:type\s+|const\s+)?\{(?P<names>[^{}]*+)\}|"
    r"(?P<default>default)\b\s*+(?:(?:async\s+)?(?:function\b\*?|class\b)\s*+(?P<declared>[\w$]*+)|(?P<given>[\w$]++);?$)?)",
    re.MULTILINE,
)
_LISTED = re.compile(r"([\w$]++)(?:\s++as\s++([\w$]++))?\s*+(?:,|$)")
_FROM = re.compile(r"\s*from\b")
_ALIAS = re.compile(r"(~~|@@|~|@)/")
_MOST_BARRELS = 50
_SERVER, _APP, _BOTH = "server", "app", "both"


class _ComponentFolder(NamedTuple):
    path: str
    prefix: str = ""
    has_path_prefix: bool = True


class _Layout(NamedTuple):
    components: list[_ComponentFolder]  # the first that holds a file names it
    scanned: list[tuple[str, str]]  # a glob for files, with the side that sees their exports
    layers: list[str]


def root_of(project: Project, path: str) -> str | None:
    """Return the folder of the application or the layer that holds a file."""
    roots = project.derived(_configs)
    return next((folder for folder in folders_above(path) if folder in roots), None) if roots else None


def exposed_by(project: Project, path: str) -> Iterator[Exposed]:
    if (root := root_of(project, path)) is None or project.files[path].role == "test" or path.endswith(".d.ts"):
        return
    layout = project.derived(_layout, root)
    folder = next((each for each in layout.components if is_within(path, each.path)), None)
    if folder and _COMPONENT_ENDING.search(path):
        yield Exposed("component", _component_name(folder, path).lower(), path, detail=root)
    stem = path.rpartition(".")[0]
    for side in sorted({side for glob, side in layout.scanned if matches_glob(stem, [glob])}):
        for name, exported in _exports(project, path) if not path.endswith(".vue") else ():
            yield Exposed("auto-import", name, path, exported, f"{side} {root}")


def imported_unasked(project: MarkupProject, path: str, group: Group, name: str) -> list[Exposed]:
    """Return what a name means in a file. The application's own hides that of its layers."""
    if (root := root_of(project, path)) is None or not (exposed := project.exposed(group, name)):
        return []
    is_server = any(is_within(path, join(root, each, "server")) for each in ("", "src"))
    for layer in project.derived(_layers_seen_from, root):
        details = (
            [layer] if group == "component" else [f"{side} {layer}" for side in (_BOTH, (_APP, _SERVER)[is_server])]
        )
        if found := [each for each in exposed if each.detail in details]:
            return found
    return []


def _configs(project: Project) -> dict[str, str]:
    return {folder_of(path): path for name in reversed(_CONFIGS) for path in project.ending_with(name)}


def _layers_seen_from(project: Project, root: str) -> list[str]:
    """Return a layer, those that it extends, and then the one application that extends it with its other layers."""
    users = [each for each in project.derived(_configs) if root in project.derived(_layout, each).layers]
    layers = [root, *users * (len(users) == 1)]
    for layer in layers:
        layers += (each for each in project.derived(_layout, layer).layers if each not in layers)
    return layers


def _layout(project: Project, root: str) -> _Layout:
    configs = project.derived(_configs)
    settings = merged([exported_value(project, configs[root])])
    given = settings.get("srcDir")
    sources = [join(root, given)] if isinstance(given, str) else [join(root, "app"), root]  # since Nuxt 4, and before

    def places(written: Any) -> list[str]:
        if not isinstance(written, str):
            return []
        alias = _ALIAS.match(written)
        bases = [root] if alias and len(alias[1]) == 2 else sources
        return [join(base, written[alias.end() if alias else 0 :]) for base in bases]

    listed = settings.get("components")
    listed = listed.get("dirs") if isinstance(listed, dict) else [] if listed is False else listed
    components: list[_ComponentFolder] = []
    for entry in listed if isinstance(listed, list) else ["components/global", "components/islands", "components"]:
        options = entry if isinstance(entry, dict) else {"path": entry}
        prefix, has_path_prefix = str(options.get("prefix") or ""), options.get("pathPrefix") is not False
        components += (_ComponentFolder(each, prefix, has_path_prefix) for each in places(options.get("path")))
    components.sort(key=lambda each: -each.path.count("/"))

    imports = merged([settings.get("imports", {})])
    folders = ["composables", "utils", *_items(imports.get("dirs"))]
    folders += ["stores"] * ("@pinia/nuxt" in str(settings.get("modules")))
    globs = [(each, _APP) for folder in folders if imports.get("autoImport") is not False for each in places(folder)]
    globs += [(join(root, "shared", each), _BOTH) for each in ("utils", "types")]
    globs += [(join(base, "server/utils/**"), _SERVER) for base in (root, *sources)]
    scanned = [(each, side) for glob, side in globs for each in _as_globs(glob)]

    extended = (join(root, each) for each in _items(settings.get("extends")) if isinstance(each, str))
    layers = [*sorted(each for each in configs if folder_of(each) == join(root, "layers")), *extended]
    return _Layout(components, scanned, [each for each in layers if each in configs])


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_globs(place: str) -> list[str]:
    """Return the globs for paths without an extension. Of a plain folder, only the top is scanned."""
    if "*" in place:
        return [re.sub(r"\.(?:\{[\w,]*\}|\w+)$", "", place)]
    return [join(place, "*"), join(place, "*/index")]


def _component_name(folder: _ComponentFolder, path: str) -> str:
    """Join the prefix, the folders and the file's name, without the words that the name repeats."""
    inside = _COMPONENT_ENDING.sub("", path[len(folder.path) :].lstrip("/"))
    folders, stem = re.sub(r"\([^/]*\)", "", folder_of(inside)), name_of(inside)
    if stem.lower() == "index":
        stem = "" if folder.has_path_prefix else name_of(folders)
    before = [word.lower() for word in _WORD.findall(f"{folder.prefix}/{folders * folder.has_path_prefix}")]
    own = [word.lower() for word in _WORD.findall(stem)]
    kept = next((at for at in range(len(before)) if before[at:] == own[: len(before) - at]), len(before))
    return "".join([*before[:kept], *own])


def _exports(project: Project, path: str) -> Iterator[tuple[str, str]]:
    """Yield each name that a file offers, with the name that it has there. The default is named after the file."""
    files, stem = [path], name_of(path.rpartition(".")[0].removesuffix("/index"))
    for file in files:
        for found in _EXPORT.finditer(project.text(file)):
            if found["name"]:
                yield found["name"], found["name"]
            elif found["default"] and file == path:
                name = re.sub(r"[-_.](\w)", lambda letter: letter[1].upper(), stem)
                yield name, found["declared"] or found["given"] or "default"
            is_passed_on = _FROM.match(found.string, found.end())
            for own, alias in _LISTED.findall(found["names"] or ""):
                yield alias or own, (alias or own) if is_passed_on else own
        whole = (link for link in project.links(file) if link.reexport and any(e.local == WHOLE for e in link.bindings))
        passed_on = {link.target for link in whole if link.target in project.files}
        files += sorted(passed_on.difference(files))[: _MOST_BARRELS - len(files)]
