"""Resolve modules as the TypeScript compiler does, with the workspace's packages in place of node_modules."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from repomap.files.patterns import Patterns
from repomap.languages.javascript.aliases import Aliases
from repomap.languages.javascript.packages import Packages
from repomap.languages.javascript.tsconfig import Config, Configs, split_package
from repomap.languages.model import Link
from repomap.languages.workspace import Workspace, folder_of, folders_above, internal, is_within, join, missing, name_of

_TYPESCRIPT_FIRST = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue", ".svelte")
_JAVASCRIPT_FIRST = (".js", ".jsx", *_TYPESCRIPT_FIRST)
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".d.ts", ".jsx"),
    ".jsx": (".tsx", ".ts"),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}
_BUILD_FOLDER = re.compile(r"(?:dist|build|lib|out|esm|cjs|es)/(?:(?:esm|cjs|es|types|commonjs|src)/)?")
_BUILT_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_PLATFORMS = (".ios", ".android", ".native", ".web", ".windows", ".macos")
_BRACES = re.compile(r"\{([^{}]*)\}")
_THIRD_PARTY = re.compile(r"/(?:node_modules|vendor)/")
# Set by a framework, or where they cannot be read. Each is tried from the package's folder.
_CUSTOMARY_ALIASES = {"@/": ("src", ""), "~/": ("src", "app", ""), "~~/": ("",), "$lib/": ("src/lib",)}


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._packages = Packages(workspace)
        self._aliases = Aliases(workspace)
        self._configs = Configs(workspace, self._packages)

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        config = self._configs.of(path)
        suffixes = self._platform_suffixes(path, config)
        for line, specifier, names, bound, is_type_only, is_reexport, is_require in facts.get("imports", ()):
            kind = "type-import" if is_type_only else "import"
            wanted = specifier.partition("?")[0]
            conditions = [
                *config.strings("customConditions"),
                "require" if is_require or path.endswith(".cts") else "import",
            ]
            conditions += [] if self._workspace.language(path) == "javascript" else ["types"]
            targets = {self._file(path, self._places(path, wanted, config, conditions), wanted.endswith(("/", ".")))}
            for suffix in suffixes:
                places = self._places(path, wanted, config, conditions)
                targets.add(self._file(path, (at + end for at in places for end in (suffix, f"/index{suffix}")), False))
            for target in filter(None, targets):
                yield internal(line, specifier, target, kind, names, bool(is_reexport), bound)
            if not any(targets):
                yield missing(line, specifier, kind, is_external=not self._is_own(path, wanted, config))
        for line, kind, specifiers in facts.get("files", ()):
            for target in self._referenced(path, kind, specifiers, config):
                yield internal(line, specifiers[0], target, "type-import" if kind == "type" else "import", bound=())

    def _platform_suffixes(self, path: str, config: Config) -> Sequence[str]:
        """Return what may stand before a module's extension, as in Picker.ios.js. Each such file is a target."""
        is_native = any(self._packages.is_dependency(path, name) for name in ("react-native", "expo"))
        return [*filter(None, config.strings("moduleSuffixes")), *(_PLATFORMS if is_native else ())]

    def _referenced(self, path: str, kind: str, specifiers: list[str], config: Config) -> list[str]:
        """Return the files that a `FileReference` names. One that fits none may be an asset or a build's output."""
        if kind == "glob":
            return self._globbed(path, specifiers, config)
        wanted = specifiers[0].partition("?")[0]
        if kind != "url":
            places = list(self._places(path, wanted, config, ["import", "require", "types"]))
        elif "." not in name_of(wanted).strip("."):  # a folder
            return []
        else:
            places = [join(at, wanted) for at in (folders_above(path) if wanted[0] == "/" else [folder_of(path)])]
        return [target] if (target := self._file(path, places, False)) else []

    def _globbed(self, path: str, globs: list[str], config: Config) -> list[str]:
        lines: list[str] = []
        for glob in globs:
            sign, glob = "!" * glob.startswith("!"), glob.removeprefix("!")
            if glob.startswith(("/", "**")):
                place = join(self._packages.owner(path) or "", glob)
            else:
                place = next(self._places(path, glob, config, []), glob)
            choices = _BRACES.search(place)
            expanded = [place.replace(choices[0], each, 1) for each in choices[1].split(",")] if choices else [place]
            lines += (f"{sign}/{each}" for each in expanded)
        patterns = Patterns(lines)
        return [each for each in self._workspace.paths if patterns.verdict(each, False)]

    def _places(self, path: str, specifier: str, config: Config, conditions: list[str]) -> Iterator[str]:
        if _is_relative(specifier):
            yield (place := join(folder_of(path), specifier))
            roots = config.places("rootDirs")
            for root in (root for root in roots if is_within(place, root)):
                yield from (join(other, place[len(root) :]) for other in roots)
            return
        yield from config.mapped(specifier)[1]
        yield from (aliased := self._aliases.places(path, specifier))
        yield from (join(base, specifier) for base in config.places("baseUrl"))
        owner = self._packages.owner(path)
        name, subpath = split_package(specifier)
        if specifier.startswith("#") and owner is not None:
            yield from self._with_sources(owner, self._packages.private_entries(owner, specifier, conditions))
        elif (folder := self._packages.folder(path, name)) is not None:
            yield from self._with_sources(folder, self._packages.entries(folder, subpath, conditions))
        elif not (aliased or config.mapped(specifier)[0]):
            alias, _, rest = specifier.partition("/")
            yield from (join(owner or "", base, rest) for base in _CUSTOMARY_ALIASES.get(alias + "/", ()))

    def _with_sources(self, package: str, entries: Iterable[str]) -> Iterator[str]:
        """Yield a package's entries with the files that they are built from, since built files are not in the
        workspace.
        """
        for entry in entries:
            yield entry
            stem = _BUILT_ENDING.sub("", entry)
            for config in self._configs.in_folder(package):
                for output in config.places("outDir") + config.places("declarationDir"):
                    if output and is_within(stem, output):
                        roots = config.places("rootDir") or [join(package, "src"), package]
                        yield from (join(root, stem[len(output) :]) for root in roots)
            inside = stem[len(package) :].lstrip("/")
            built = _BUILD_FOLDER.match(inside)
            yield join(package, "src", inside[built.end() :] if built else inside)

    def _file(self, importer: str, places: Iterable[str], is_folder: bool) -> str | None:
        is_javascript = self._workspace.language(importer) == "javascript"
        return self._workspace.first(
            path for place in places for path in self._candidates(place, is_javascript, is_folder)
        )

    def _candidates(self, place: str, is_javascript: bool, is_folder: bool) -> Iterator[str]:
        endings = _JAVASCRIPT_FIRST if is_javascript else _TYPESCRIPT_FIRST
        if not is_folder:
            yield from _files_for(place, endings, is_javascript)
        if place in self._workspace.folders:
            for main in self._packages.mains(place):
                yield from _files_for(main, endings, is_javascript)
            yield from (join(place, "index" + ending) for ending in endings)

    def _is_own(self, path: str, specifier: str, config: Config) -> bool:
        name = split_package(specifier)[0]
        if _is_relative(specifier):
            return _THIRD_PARTY.search(specifier) is None
        if specifier.startswith(("#", *_CUSTOMARY_ALIASES)) or self._packages.folder(path, name) is not None:
            return True
        if aliased := self._aliases.places(path, specifier):
            return _THIRD_PARTY.search(f"/{aliased[0]}") is None
        pattern, places = config.mapped(specifier)
        is_mapped_inside = pattern not in ("", "*") and not any("node_modules" in place for place in places)
        return is_mapped_inside and not self._packages.is_dependency(path, name)


def _files_for(place: str, endings: tuple[str, ...], is_javascript: bool) -> Iterator[str]:
    stem, dot, extension = place.rpartition(".")
    if is_javascript:
        yield place
    yield from (stem + ending for ending in _SOURCES_OF.get(dot + extension, ()))
    yield place
    yield from (place + ending for ending in endings)


def _is_relative(specifier: str) -> bool:
    return specifier.partition("/")[0] in (".", "..")
