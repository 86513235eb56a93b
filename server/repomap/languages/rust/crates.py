"""The workspace's crates, as their Cargo.toml files describe them."""

from typing import Any

from repomap.languages.manifests import items, read_toml, string, table
from repomap.languages.workspace import Workspace, folder_of, folders_above, join, name_of

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")


class Crates:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._manifests = {folder_of(path): read_toml(workspace.read(path)) for path in workspace.named("Cargo.toml")}
        self._libraries: dict[str, dict[str, str]] = {}

    def is_root(self, path: str) -> bool:
        """Return whether the file starts a crate, so that its modules lie beside it."""
        if name_of(path) in ("lib.rs", "main.rs"):
            return True
        package = self._package(path)
        if package is None:
            return name_of(folder_of(path)) in ("bin", *_TARGET_FOLDERS)
        manifest = self._manifests[package]
        targets = (target for kind in ("lib", "bin", "test", "example", "bench") for target in items(manifest, kind))
        named = ("build.rs", *(string(target, "path") for target in targets))
        return any(path == join(package, each) for each in named) or any(
            folder_of(path) == join(package, folder) for folder in _TARGET_FOLDERS
        )

    def libraries(self, path: str) -> dict[str, str]:
        """Return the root file of each of the workspace's libraries that `path` can name."""
        package = self._package(path)
        if package is None:
            return {}
        if package not in self._libraries:
            manifest = self._manifests[package]
            found = [(self._library_name(package), package)]
            for holder in (manifest, *table(manifest, "target").values()):
                for group in _DEPENDENCIES:
                    for name, dependency in table(holder, group).items():
                        if (folder := self._folder(package, name, table(dependency))) is not None:
                            is_renamed = string(self._manifests[folder], "package", "name") != name
                            found.append((name if is_renamed else self._library_name(folder), folder))
            roots = ((name, join(at, string(self._manifests[at], "lib", "path") or "src/lib.rs")) for name, at in found)
            self._libraries[package] = {name.replace("-", "_"): at for name, at in roots if at in self._workspace.paths}
        return self._libraries[package]

    def _folder(self, package: str, name: str, dependency: dict[str, Any]) -> str | None:
        places = [join(package, string(dependency, "path"))] if string(dependency, "path") else []
        for above in (package, *folders_above(package)):
            shared = (
                table(self._manifests.get(above), "workspace", "dependencies") if dependency.get("workspace") else {}
            )
            patched = table(self._manifests.get(above), "patch", "crates-io")
            places += [join(above, path) for each in (shared, patched) if (path := string(each, name, "path"))]
        return next((place for place in places if place in self._manifests), None)

    def _library_name(self, package: str) -> str:
        return string(self._manifests[package], "lib", "name") or string(self._manifests[package], "package", "name")

    def _package(self, path: str) -> str | None:
        return next((folder for folder in folders_above(path) if folder in self._manifests), None)
