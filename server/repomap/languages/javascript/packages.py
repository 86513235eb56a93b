"""The workspace's own packages, as their package.json files describe them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from repomap.languages.manifests import match_star, read_json, string, strings, table
from repomap.languages.workspace import Workspace, folder_of, folders_above, join, name_of, only_closest

_CONDITIONS = ("source", "node", "module", "svelte", "development", "default")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LOCAL_VERSIONS = ("workspace:", "file:", "link:", "portal:", "*")


class Packages:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._manifests: dict[str, dict[str, Any]] = {}
        for path in workspace.named("package.json"):
            # One that an ignore rule hides still marks a package, which is usually named after its folder.
            text, folder = workspace.read(path), folder_of(path)
            self._manifests[folder] = read_json(text) if text else {"name": name_of(folder)}

    def owner(self, path: str) -> str | None:
        return next((folder for folder in folders_above(path) if folder in self._manifests), None)

    def folder(self, path: str, name: str) -> str | None:
        """Return where the package that `path` knows as `name` lies, unless `path` would get it from a registry."""
        for above in folders_above(path):
            manifest = self._manifests.get(above, {})
            if manifest.get("name") == name:
                return above
            version = self._version(manifest, name)
            if version.startswith(("file:", "link:", "portal:")):
                return folder if (folder := join(above, version.partition(":")[2])) in self._manifests else None
            if version:
                found = only_closest(path, self._by_name.get(name, ()))
                is_local = found and (version.startswith(_LOCAL_VERSIONS) or self._is_linked(above, found, version))
                return folder_of(found) if found and is_local else None
        found = only_closest(path, self._by_name.get(name, ()))
        return folder_of(found) if found and (name.startswith("@") or self._in_monorepo(found)) else None

    def is_dependency(self, path: str, name: str) -> bool:
        return any(self._version(self._manifests.get(folder, {}), name) for folder in folders_above(path))

    def entries(self, folder: str, subpath: str, conditions: list[str]) -> Iterator[str]:
        """Yield the places that a package offers for `subpath`, best first."""
        manifest = self._manifests.get(folder, {})
        exports = manifest.get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        yield from self._mapped(folder, table(exports), f"./{subpath}" if subpath else ".", conditions)
        if not subpath:
            yield from self.mains(folder)
        yield join(folder, subpath)
        yield join(folder, "src", subpath)

    def config_entries(self, folder: str, subpath: str) -> list[str]:
        """Return the places where a tsconfig.json that extends the package may find its base, best first."""
        named = [] if subpath else [join(folder, each) for each in strings(self._manifests.get(folder), "tsconfig")]
        offered = self.entries(folder, subpath, ["require", "types", "import"])
        return [*named, *(place for place in offered if place.endswith(".json")), join(folder, subpath)]

    def mains(self, folder: str) -> list[str]:
        manifest = self._manifests.get(folder, {})
        fields = ("source", "types", "typings", "main", "module", "svelte")
        return [join(folder, main) for field in fields for main in strings(manifest, field)]

    def private_entries(self, folder: str, specifier: str, conditions: list[str]) -> Iterator[str]:
        return self._mapped(folder, table(self._manifests[folder], "imports"), specifier, conditions)

    def _mapped(self, folder: str, mapping: dict[str, Any], key: str, conditions: list[str]) -> Iterator[str]:
        found = match_star(mapping, key)
        pending = [mapping[found[0]]] if found else []
        while found and pending:
            target = pending.pop()
            if isinstance(target, str):
                yield join(folder, target.replace("*", found[1]))
            elif isinstance(target, list):
                pending += reversed(target)
            else:
                branches = table(target)
                pending += [branches[name] for name in reversed(branches) if name in _CONDITIONS or name in conditions]

    def _version(self, manifest: dict[str, Any], name: str) -> str:
        return next(filter(None, (string(manifest, group, name) for group in _DEPENDENCIES)), "")

    def _is_linked(self, user: str, manifest_path: str, wanted: str) -> bool:
        """Return whether a package manager would link this member of the monorepo. Only major versions are compared."""
        version = string(self._manifests[folder_of(manifest_path)], "version")
        fits = wanted.startswith(">") or wanted.lstrip("^~=v").partition(".")[0] == version.partition(".")[0]
        return fits and self._in_monorepo(manifest_path) and self._in_monorepo(join(user, "package.json"))

    def _in_monorepo(self, path: str) -> bool:
        has_list = self._workspace.above(path, "pnpm-workspace.yaml", "lerna.json", "rush.json", "nx.json") is not None
        return has_list or any("workspaces" in self._manifests.get(folder, {}) for folder in folders_above(path))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for folder, manifest in self._manifests.items():
            by_name[string(manifest, "name")].append(join(folder, "package.json"))
        return dict(by_name)
