"""A workspace in memory, written as one string in which `=== path` starts each file."""

import json
import re
from textwrap import dedent

from repomap.languages import Resolver, detect, parse


class MemorySources:
    def __init__(self, files: dict[str, str]):
        self.paths = files.keys()
        self.read = files.get
        self.languages = {path: name for path, text in files.items() if (name := detect(path, text))}
        self._facts = {path: parse(name, files[path]).facts for path, name in self.languages.items()}

    def facts(self, path):
        return json.loads(self._facts.get(path) or "{}")


def split_files(fixture: str) -> dict[str, str]:
    _, *parts = re.split(r"(?m)^=== (.+)\n", dedent(fixture))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def links_of(files: dict[str, str]) -> list[str]:
    resolver = Resolver(sources := MemorySources(files))
    return [_describe(path, link) for path in files for link in resolver.links(path, sources.facts(path))]


def check_links(fixture: str, expected: str):
    """`expected` lists every link: a line each, as `path:line kind target [names] reexport`."""
    assert links_of(split_files(fixture)) == dedent(expected).strip().splitlines()


def _describe(path, link) -> str:
    if link.outcome != "internal":
        return f"{path}:{link.line} {link.outcome} {link.specifier}"
    names = f" [{' '.join(link.names)}]" if link.names else ""
    return f"{path}:{link.line} {link.kind} {link.target}{names}{' reexport' if link.reexport else ''}"
