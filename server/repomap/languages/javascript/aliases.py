"""The aliases that a bundler's configuration gives to folders and files. It is read, and never run."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from repomap.languages.neutral import nodes
from repomap.languages.neutral.nodes import Node
from repomap.languages.parsing import neutral_tree
from repomap.languages.workspace import Workspace, folder_of, folders_above, join, name_of

_CONFIGURATION = re.compile(
    r"(?:(?:electron\.)?vite|vitest|vue|nuxt|svelte|astro|next|rollup|rspack|rsbuild|craco|babel|quasar)"
    r"(?:\.[\w-]+)?\.config(?:\.[\w-]+)?\.[cm]?[jt]s|webpack(?:[.-][\w-]+)*\.[cm]?[jt]s"
)
_FOLDERS_OF_CONFIGURATION = ("build", "config", "configs", "webpack")  # what lies there serves the folder above
_ROOT = "\0"  # starts a path from the top of the workspace
_SAME_PATH = ("fileURLToPath", "normalize", "normalizePath")
_MOST_STEPS = 500  # for one value, so that names which refer to each other end


class _Alias(NamedTuple):
    name: str  # ends in "$" if it stands for no longer specifier
    place: str


class Aliases:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._by_folder: dict[str, list[_Alias]] = {}

    def places(self, path: str, specifier: str) -> list[str]:
        """Return where the nearest configuration that knows the specifier says it lies. None where two disagree."""
        for folder in folders_above(path) if self._configurations else ():
            fitting = [(len(name), at) for name, place in self._of(folder) if (at := _applied(name, place, specifier))]
            if places := {place for length, place in fitting if length == max(fitting)[0]}:
                return [*places] if len(places) == 1 else []
        return []

    def _of(self, folder: str) -> list[_Alias]:
        if folder not in self._by_folder:
            self._by_folder[folder] = []
            for path in self._configurations.get(folder, ()):
                if "lias" in (text := self._workspace.read(path)):
                    tree = neutral_tree(self._workspace.language(path), text)
                    self._by_folder[folder] += _Configuration(path, folder, tree).aliases()
        return self._by_folder[folder]

    @cached_property
    def _configurations(self) -> dict[str, list[str]]:
        by_folder: dict[str, list[str]] = {}
        for path in self._workspace.parsed_as("javascript", "typescript"):
            if _CONFIGURATION.fullmatch(name_of(path)):
                folder = folder_of(path)
                while name_of(folder) in _FOLDERS_OF_CONFIGURATION and not self._is_package(folder):
                    folder = folder_of(folder)
                by_folder.setdefault(folder, []).append(path)
        return by_folder

    def _is_package(self, folder: str) -> bool:
        return join(folder, "package.json") in self._workspace.paths


def _applied(name: str, place: str, specifier: str) -> str | None:
    if name.endswith("$"):
        return place if specifier == name[:-1] else None
    name = name.removesuffix("/*").removesuffix("/")
    return join(place, specifier[len(name) :]) if f"{specifier}/".startswith(f"{name}/") else None


class _Configuration:
    def __init__(self, path: str, project: str, tree: Node) -> None:
        self._path, self._project, self._nodes = path, project, list(_walk(tree))
        self._steps = 0
        self._names: dict[str, Node] = {}
        for node in self._nodes:
            match node:
                case nodes.Assignment(nodes.Name(name), value):
                    self._names.setdefault(name, value)
                case nodes.Function() if node.name:
                    self._names.setdefault(node.name, node)

    def aliases(self) -> Iterator[_Alias]:
        for name, value in (entry for node in self._nodes for entry in self._entries_in(node)):
            self._steps = 0
            text = self._text(value, {}) or ""
            if text.startswith(_ROOT):
                yield _Alias(name, join("", text[1:].removesuffix("/*")))
            elif text.startswith(("./", "../", "/", "src/")):  # any other names a package
                yield _Alias(name, join(self._project, text.removesuffix("/*")))

    def _entries_in(self, node: Node) -> Iterator[tuple[str, Node]]:
        match node:
            case nodes.Collection():
                for key, value in node.pairs:
                    yield from self._entries(value) if key == "alias" else ()
            case nodes.Assignment(nodes.Member(_, "alias"), value):
                yield from self._entries(value)
            case nodes.Assignment(nodes.Member(nodes.Member(_, "alias"), name), value):
                yield name, value
            case nodes.Call(nodes.Name("alias"), arguments) if arguments.items:  # Rollup's plugin
                for key, value in self._entries(arguments.items[0]):
                    yield from self._entries(value) if key == "entries" else ()
            case nodes.Call(nodes.Member(owner, "set"), nodes.Collection([nodes.Text(name), value])):
                while isinstance(owner, nodes.Call) and isinstance(owner.callee, nodes.Member):
                    owner = owner.callee.owner
                if isinstance(owner, nodes.Member) and owner.name == "alias":
                    yield name, value

    def _entries(self, table: Node) -> Iterator[tuple[str, Node]]:
        """Yield the entries of `{ name: place }` or of `[{ find, replacement }]`."""
        table = self._names.get(table.name, table) if isinstance(table, nodes.Name) else table
        if isinstance(table, nodes.Collection):
            yield from table.pairs
            for item in table.items:
                match dict(item.pairs) if isinstance(item, nodes.Collection) else {}:
                    case {"find": nodes.Text(name), "replacement": value}:
                        yield name, value

    def _text(self, node: Node, given: Mapping[str, str | None], depth: int = 0) -> str | None:
        """Return the string that a node stands for, or None. `given` holds the arguments of the function around it."""
        self._steps += 1
        if self._steps > _MOST_STEPS or depth > _MOST_STEPS // 10:
            return None
        match node:
            case nodes.Text(value):
                return value
            case nodes.Name(name) if name in given:
                return given[name]
            case nodes.Name("__dirname") | nodes.Member(_, "dirname"):
                return _ROOT + folder_of(self._path)
            case nodes.Name("__filename") | nodes.Member(_, "url" | "filename"):
                return _ROOT + self._path
            case nodes.Name(name) if name in self._names:
                return self._text(self._names[name], {}, depth + 1)
            case nodes.Member(inner, "pathname") | nodes.Return(inner) | nodes.Block([*_, nodes.Return(inner)]):
                return self._text(inner, given, depth + 1)
            case nodes.Concatenation(parts):
                texts = [self._text(part, given, depth + 1) for part in parts]
                return None if None in texts else "".join(filter(None, texts))
            case nodes.Call(nodes.Name(name) | nodes.Member(_, name) as callee, arguments):
                texts = [self._text(each, given, depth + 1) for each in arguments.items]
                function = self._names.get(name) if isinstance(callee, nodes.Name) else None
                if isinstance(function, nodes.Function):
                    passed = dict(zip((each.name for each in function.parameters), texts, strict=False))
                    return self._text(function.body, passed, depth + 1)
                return None if None in texts else self._path_from(name, [each or "" for each in texts])
        return None

    def _path_from(self, function: str, arguments: list[str]) -> str | None:
        """Return what one of Node's functions for paths gives."""
        match function, arguments:
            case ("resolve", _) | ("cwd", []):
                path = _ROOT + self._project
                for each in arguments:
                    path = each if each.startswith(_ROOT) else f"{path}/{each}"
                return path
            case "join", _:
                return "/".join(arguments)
            case "dirname", [path] if path.startswith(_ROOT):
                return _ROOT + folder_of(join("", path[1:]))
            case "URL", [relative, base] if base.startswith(_ROOT):
                return _ROOT + join(folder_of(base[1:]), relative)
        return arguments[0] if function in _SAME_PATH and arguments else None


def _walk(root: Node) -> Iterator[Node]:
    ahead = [root]
    while ahead:
        yield (node := ahead.pop())
        match node:
            case nodes.Block(parts):
                ahead += reversed(parts)
            case nodes.Collection(items, pairs):
                ahead += [*items, *(value for _, value in pairs)]
            case nodes.Call(callee, arguments):
                ahead += [callee, arguments]
            case nodes.Function() | nodes.Conditional():
                ahead.append(node.body)
            case nodes.Assignment(_, inner) | nodes.Return(inner) | nodes.Member(inner, _):
                ahead.append(inner)
