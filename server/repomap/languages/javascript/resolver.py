"""Resolve modules as the TypeScript compiler does, with the workspace's packages in place of node_modules."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from repomap.languages.javascript.packages import Packages
from repomap.languages.javascript.tsconfig import Config, Configs, split_package
from repomap.languages.model import Link
from repomap.languages.workspace import Workspace, folder_of, internal, is_within, join, missing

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
_THIRD_PARTY = re.compile(r"/(?:node_modules|vendor)/")
# Set in a bundler's configuration, which is code, or in a generated tsconfig. Each is tried from the package's folder.
_CUSTOMARY_ALIASES = {"@/": ("src", ""), "~/": ("src", "app", ""), "~~/": ("",), "$lib/": ("src/lib",)}


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._packages = Packages(workspace)
        self._configs = Configs(workspace, self._packages)

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        config = self._configs.of(path)
        for line, specifier, names, bound, is_type_only, is_reexport, is_require in facts.get("imports", ()):
            kind = "type-import" if is_type_only else "import"
            wanted = specifier.partition("?")[0]
            conditions = [*config.conditions, "require" if is_require or path.endswith(".cts") else "import"]
            conditions += [] if self._workspace.language(path) == "javascript" else ["types"]
            if target := self._file(path, self._places(path, wanted, config, conditions), wanted.endswith(("/", "."))):
                yield internal(line, specifier, target, kind, names, bool(is_reexport), bound)
            else:
                yield missing(line, specifier, kind, is_external=not self._is_own(path, wanted, config))

    def _places(self, path: str, specifier: str, config: Config, conditions: list[str]) -> Iterator[str]:
        if _is_relative(specifier):
            yield (place := join(folder_of(path), specifier))
            roots = config.places("rootDirs")
            for root in (root for root in roots if is_within(place, root)):
                yield from (join(other, place[len(root) :]) for other in roots)
            return
        yield from config.mapped(specifier)[1]
        yield from (join(base, specifier) for base in config.places("baseUrl"))
        owner = self._packages.owner(path)
        name, subpath = split_package(specifier)
        if specifier.startswith("#") and owner is not None:
            yield from self._with_sources(owner, self._packages.private_entries(owner, specifier, conditions))
        elif (folder := self._packages.folder(path, name)) is not None:
            yield from self._with_sources(folder, self._packages.entries(folder, subpath, conditions))
        elif not config.mapped(specifier)[0]:
            alias, _, rest = specifier.partition("/")
            yield from (join(owner or "", base, rest) for base in _CUSTOMARY_ALIASES.get(alias + "/", ()))

    def _with_sources(self, package: str, entries: Iterable[str]) -> Iterator[str]:
        """A package names its built files, which are not in the workspace: try what they are built from."""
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
