"""Next.js, Nuxt, SvelteKit and Astro, whose folders are their routes."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.model import ANY_METHOD, METHODS, Defined, Project, Route
from repomap.frameworks.pages.exports import exported, whole_file
from repomap.languages.workspace import folder_of, folders_above

_HIDDEN_FOLDER = re.compile(r"(?:^|/)(?:\([^/]*\)|@[\w-]+)(?=/|$)")  # a group or a slot, which is no part of the URL
_INTERCEPTS = re.compile(r"^(?:\(\.{1,3}\))+")
SCRIPT = r"\.(?:[cm]?[jt]s|[jt]sx)"


class Served(NamedTuple):
    method: str
    handler: Defined
    is_page: bool = False


Handlers = Callable[[Project, str, re.Match[str]], Iterable[Served]]


def _page(project: Project, path: str, match: re.Match[str]) -> Iterator[Served]:
    yield Served("GET", whole_file(project, path), is_page=True)


def _endpoint(project: Project, path: str, match: re.Match[str]) -> Iterator[Served]:
    yield Served((match.groupdict().get("method") or ANY_METHOD).upper(), whole_file(project, path))


def _exported_methods(project: Project, path: str, match: re.Match[str]) -> Iterator[Served]:
    yield from (Served(method, found) for method in METHODS if (found := exported(project, path, method)))


def _loader(project: Project, path: str, match: re.Match[str]) -> Iterator[Served]:
    exports = (("GET", "load"), ("POST", "actions"))
    for method, name in exports:
        if found := exported(project, path, name):
            yield Served(method, found, is_page=method == "GET")


def _url_of(place: str) -> str:
    """Return the URL of a file or folder. One named `(.)a` or `(..)a` intercepts a path beside or above it."""
    steps: list[str] = []
    for step in _HIDDEN_FOLDER.sub("", re.sub(r"(?:^|/)index$", "", place)).strip("/").split("/"):
        levels_up = len(steps) if step.startswith("(...)") else step.count("(..)")
        steps = [*steps[: max(0, len(steps) - levels_up)], _INTERCEPTS.sub("", step)]
    return "/" + "/".join(steps)


@dataclass(frozen=True)
class Folders:
    framework: str
    packages: tuple[str, ...]  # one of which the nearest package.json names, or a file such as next.config.js
    layouts: dict[str, Handlers]  # by a pattern for the path below that file; the first that matches counts
    url_of: Callable[[str], str] = _url_of

    def __call__(self, project: Project) -> Iterator[Route]:
        homes = {
            folder_of(path): any(f'"{package}"' in project.text(path) for package in self.packages)
            for path in project.ending_with("package.json")
        }
        settings = (f"{self.packages[0]}.config.{ending}" for ending in ("js", "mjs", "ts"))
        homes |= {folder_of(path): True for name in settings for path in project.ending_with(name)}
        for path, file in project.files.items() if any(homes.values()) else ():
            home = next((folder for folder in folders_above(path) if folder in homes), None)
            if home is None or not homes[home] or re.search(r"\.(?:test|spec|d)\.\w+$", path) or not file.language:
                continue
            for pattern, handlers in self.layouts.items():
                if match := re.fullmatch(pattern, path[len(home) :].lstrip("/")):
                    url = self.url_of(match.groupdict().get("url", ""))
                    url = re.sub(r"/_(\w+)", r"/[\1]", url) if path.endswith(".vue") else url  # as in Nuxt 2
                    for method, handler, is_page in handlers(project, path, match):
                        line = handler.symbol.name_line
                        yield Route(method, url, handler, path, line, self.framework, is_page=is_page)
                    break


def _framework(name: str, package: str, layouts: dict[str, Handlers]) -> Framework:
    return Framework(name, JAVASCRIPT, file_routes=Folders(name, (package,), layouts))


_NUXT_METHOD = r"(?:\.(?P<method>get|post|put|patch|delete|head|options))?"
NEXT = _framework(
    "Next.js",
    "next",
    {
        rf"(?:src/)?app/(?P<url>(?:[^_/][^/]*/)*)route{SCRIPT}": _exported_methods,
        rf"(?:src/)?app/(?P<url>(?:[^_/][^/]*/)*)page{SCRIPT}": _page,
        rf"(?:src/)?pages/(?P<url>api/.*){SCRIPT}": _endpoint,
        rf"(?:src/)?pages/(?P<url>[^_].*){SCRIPT}": _page,
    },
)
NUXT = _framework(
    "Nuxt",
    "nuxt",
    {
        rf"(?:src/)?server/(?P<url>api/.*?){_NUXT_METHOD}{SCRIPT}": _endpoint,
        rf"(?:src/)?server/routes/(?P<url>.*?){_NUXT_METHOD}{SCRIPT}": _endpoint,
        r"(?:src/|app/)?pages/(?P<url>.*)\.vue": _page,
    },
)
SVELTEKIT = _framework(
    "SvelteKit",
    "@sveltejs/kit",
    {
        rf"src/routes/(?P<url>.*)\+server{SCRIPT}": _exported_methods,
        rf"src/routes/(?P<url>.*)\+page(?:\.server)?{SCRIPT}": _loader,
        r"src/routes/(?P<url>.*)\+page(?:@[^/]*)?\.svelte": _page,
    },
)
ASTRO = _framework(
    "Astro",
    "astro",
    {
        r"src/pages/(?P<url>(?:[^_/][^/]*/)*[^_/][^/]*)\.(?:astro|mdx?)": _page,
        rf"src/pages/(?P<url>(?:[^_/][^/]*/)*[^_/][^/]*){SCRIPT}": _exported_methods,
    },
)
