"""Next.js, Nuxt and SvelteKit, whose folders are their routes."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from repomap.frameworks.framework import JAVASCRIPT, Framework
from repomap.frameworks.model import ANY_METHOD, METHODS, Defined, Project, Route, unnamed_symbol
from repomap.languages.workspace import folder_of, folders_above, name_of

_HIDDEN_FOLDER = re.compile(r"(?:^|/)(?:\([^/]*\)|@[\w-]+)(?=/|$)")  # a group or a slot, which is no part of the URL
_SCRIPT = r"\.(?:[cm]?[jt]s|[jt]sx)"
_EXPORT = re.compile(r"^export\b(?:(?: const)? \{[^{}]{0,500}\}|[^\n=(]*)", re.MULTILINE)

Handlers = Callable[[Project, str, re.Match[str]], Iterable[tuple[str, Defined]]]


def _exported(project: Project, path: str, name: str) -> Defined | None:
    """Return the definition that a file exports under `name`, or else the line that does."""
    text = project.text(path)
    line = next((each for each in _EXPORT.finditer(text) if re.search(rf"\b{name}\b", each[0])), None)
    if line is None:
        return None
    number = text.count("\n", 0, line.start()) + 1
    words = re.findall(r"\w+", line[0])
    local = words[words.index(name) - 2] if words[words.index(name) - 1] == "as" else words[-1]
    top = [symbol for symbol in project.symbols(path) if symbol.parent < 0]
    here = (symbol for symbol in top if symbol.start_line <= number <= symbol.end_line)
    symbol = next(here, None) or next((each for each in top if each.name == local), None)
    return Defined(path, symbol or unnamed_symbol(name, number, text.rstrip().count("\n") + 1))


def _whole_file(project: Project, path: str) -> Defined:
    lines = project.text(path).rstrip().count("\n") + 1
    return _exported(project, path, "default") or Defined(path, unnamed_symbol(name_of(path), 1, lines))


def _page(project: Project, path: str, match: re.Match[str]) -> Iterator[tuple[str, Defined]]:
    yield "GET", _whole_file(project, path)


def _endpoint(project: Project, path: str, match: re.Match[str]) -> Iterator[tuple[str, Defined]]:
    yield (match.groupdict().get("method") or ANY_METHOD).upper(), _whole_file(project, path)


def _exported_methods(project: Project, path: str, match: re.Match[str]) -> Iterator[tuple[str, Defined]]:
    yield from ((method, found) for method in METHODS if (found := _exported(project, path, method)))


def _loader(project: Project, path: str, match: re.Match[str]) -> Iterator[tuple[str, Defined]]:
    exports = (("GET", "load"), ("POST", "actions"))
    yield from ((method, found) for method, name in exports if (found := _exported(project, path, name)))


@dataclass(frozen=True)
class _Folders:
    framework: str
    package: str  # which the nearest package.json names, or a file such as next.config.js
    layouts: dict[str, Handlers]  # by a pattern for the path below that file; the first that matches counts

    def __call__(self, project: Project) -> Iterator[Route]:
        homes = {
            folder_of(path): f'"{self.package}"' in project.text(path) for path in project.ending_with("package.json")
        }
        settings = (f"{self.package}.config.{ending}" for ending in ("js", "mjs", "ts"))
        homes |= {folder_of(path): True for name in settings for path in project.ending_with(name)}
        for path, file in project.files.items() if any(homes.values()) else ():
            home = next((folder for folder in folders_above(path) if folder in homes), None)
            if home is None or not homes[home] or re.search(r"\.(?:test|spec|d)\.\w+$", path) or not file.language:
                continue
            for pattern, handlers in self.layouts.items():
                if match := re.fullmatch(pattern, path[len(home) :].lstrip("/")):
                    url = "/" + _HIDDEN_FOLDER.sub("", re.sub(r"(?:^|/)index$", "", match["url"])).strip("/")
                    url = re.sub(r"/_(\w+)", r"/[\1]", url) if path.endswith(".vue") else url  # as in Nuxt 2
                    for method, handler in handlers(project, path, match):
                        is_page = method == "GET" and handlers in (_page, _loader)
                        yield Route(
                            method, url, handler, path, handler.symbol.name_line, self.framework, is_page=is_page
                        )
                    break


def _framework(name: str, package: str, layouts: dict[str, Handlers]) -> Framework:
    return Framework(name, JAVASCRIPT, file_routes=_Folders(name, package, layouts))


_NUXT_METHOD = r"(?:\.(?P<method>get|post|put|patch|delete|head|options))?"
NEXT = _framework(
    "Next.js",
    "next",
    {
        rf"(?:src/)?app/(?P<url>(?:[^_/][^/]*/)*)route{_SCRIPT}": _exported_methods,
        rf"(?:src/)?app/(?P<url>(?:[^_/][^/]*/)*)page{_SCRIPT}": _page,
        rf"(?:src/)?pages/(?P<url>api/.*){_SCRIPT}": _endpoint,
        rf"(?:src/)?pages/(?P<url>[^_].*){_SCRIPT}": _page,
    },
)
NUXT = _framework(
    "Nuxt",
    "nuxt",
    {
        rf"(?:src/)?server/(?P<url>api/.*?){_NUXT_METHOD}{_SCRIPT}": _endpoint,
        rf"(?:src/)?server/routes/(?P<url>.*?){_NUXT_METHOD}{_SCRIPT}": _endpoint,
        r"(?:src/|app/)?pages/(?P<url>.*)\.vue": _page,
    },
)
SVELTEKIT = _framework(
    "SvelteKit",
    "@sveltejs/kit",
    {
        rf"src/routes/(?P<url>.*)\+server{_SCRIPT}": _exported_methods,
        rf"src/routes/(?P<url>.*)\+page(?:\.server)?{_SCRIPT}": _loader,
        r"src/routes/(?P<url>.*)\+page(?:@[^/]*)?\.svelte": _page,
    },
)
