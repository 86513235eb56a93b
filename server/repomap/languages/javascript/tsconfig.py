"""What tsconfig.json and jsconfig.json say about where a module is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from repomap.languages.javascript.packages import Packages
from repomap.languages.manifests import items, match_star, read_json, string, strings, table
from repomap.languages.workspace import Workspace, folder_of, folders_above, is_within, join

_MAX_CHAIN = 32

_Setting = tuple[Any, str]  # a value, and the folder of the file that gave it


@dataclass(frozen=True)
class Config:
    folder: str
    settings: dict[str, _Setting]

    def places(self, key: str) -> list[str]:
        value, folder = self.settings.get(key, (None, ""))
        return [self._place(folder, path) for path in strings(value)]

    def mapped(self, specifier: str) -> tuple[str, list[str]]:
        """Return the pattern of `paths` that matches, and the places that it gives."""
        paths, folder = self.settings.get("paths", (None, ""))
        found = match_star(table(paths), specifier)
        if found is None:
            return "", []
        pattern, star = found
        base = next(iter(self.places("baseUrl")), folder)
        return pattern, [self._place(base, target.replace("*", star)) for target in strings(paths, pattern)]

    def strings(self, key: str) -> list[str]:
        return strings(self.settings.get(key, (None, ""))[0])

    def includes(self, path: str) -> bool:
        if "include" not in self.settings and "files" not in self.settings:
            return is_within(path, self.folder)
        prefixes = (place.partition("*")[0].rstrip("/") for place in self.places("include") + self.places("files"))
        return any(path == prefix or is_within(path, prefix) for prefix in prefixes)

    def _place(self, folder: str, path: str) -> str:
        if path.startswith("${configDir}"):
            return join(self.folder, path.removeprefix("${configDir}"))
        return join(folder, path)


class Configs:
    def __init__(self, workspace: Workspace, packages: Packages) -> None:
        self._workspace = workspace
        self._packages = packages
        self._manifests: dict[str, dict[str, Any]] = {}
        self._configs: dict[str, Config] = {}

    def of(self, path: str) -> Config:
        """Return the nearest configuration that includes the file, itself or through `references`; failing that, the
        nearest.
        """
        candidates = list(self._candidates(path))
        including = (config for config in candidates if config.includes(path))
        return next(including, candidates[0] if candidates else Config("", {}))

    def in_folder(self, folder: str) -> list[Config]:
        names = ("tsconfig.build.json", "tsconfig.lib.json", "tsconfig.json")
        return [self._config(path) for name in names if (path := join(folder, name)) in self._workspace.paths]

    def _candidates(self, path: str) -> Iterator[Config]:
        for folder in folders_above(path):
            if nearest := self._workspace.first(join(folder, name) for name in ("tsconfig.json", "jsconfig.json")):
                yield self._config(nearest)
                for reference in items(self._manifest(nearest), "references"):
                    if named := self._file(join(folder, string(reference, "path"))):
                        yield self._config(named)

    def _config(self, path: str) -> Config:
        if path not in self._configs:
            settings: dict[str, _Setting] = {}
            for each in reversed(self._chain(path)):
                manifest = self._manifest(each)
                own: dict[str, Any] = {key: manifest[key] for key in ("include", "files") if key in manifest}
                own |= table(manifest, "compilerOptions")
                settings.update((key, (value, folder_of(each))) for key, value in own.items())
            self._configs[path] = Config(folder_of(path), settings)
        return self._configs[path]

    def _chain(self, path: str) -> list[str]:
        """Return the file and all that it extends, strongest first."""
        chain: list[str] = []
        pending = [path]
        while pending and len(chain) < _MAX_CHAIN:
            current = pending.pop()
            if current not in chain:
                chain.append(current)
                pending += filter(
                    None, (self._base(current, name) for name in strings(self._manifest(current), "extends"))
                )
        return chain

    def _base(self, path: str, name: str) -> str | None:
        if name.startswith("."):
            return self._file(join(folder_of(path), name))
        package, rest = split_package(name)
        folder = self._packages.folder(path, package)
        if folder is None:
            return None
        return next(filter(None, map(self._file, self._packages.config_entries(folder, rest))), None)

    def _file(self, place: str) -> str | None:
        return self._workspace.first((place, place + ".json", join(place, "tsconfig.json")))

    def _manifest(self, path: str) -> dict[str, Any]:
        if path not in self._manifests:
            self._manifests[path] = read_json(self._workspace.read(path))
        return self._manifests[path]


def split_package(specifier: str) -> tuple[str, str]:
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])
