"""Links from documents to files."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from repomap.languages.model import Link
from repomap.languages.workspace import Workspace, folder_of, folders_above, internal, join, missing, name_of

_ENDINGS = {
    "markdown": ("", ".md", ".mdx", "/README.md", "/readme.md", "/index.md", "/index.mdx"),
    "rst": (".rst", ".txt", ".md", ""),
    "asciidoc": ("", ".adoc"),
}


class Resolver:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def links(self, path: str, facts: dict[str, Any]) -> Iterator[Link]:
        workspace = self._workspace
        endings = _ENDINGS[workspace.language(path)]
        for line, specifier in facts.get("links", ()):
            wanted = unquote(specifier.partition("#")[0].partition("?")[0])
            # "/" is the root of the site, which may be any folder above.
            folders = folders_above(path) if wanted.startswith("/") else [folder_of(path)]
            places = [join(folder, wanted) for folder in folders]
            if not wanted.strip("/"):
                continue
            if target := workspace.first((place + ending).lstrip("/") for place in places for ending in endings):
                yield internal(line, specifier, target, "link")
            elif not workspace.folders.intersection(places):
                is_web_page = "." not in name_of(wanted) or wanted.endswith(".html")
                yield missing(line, specifier, "link", is_external=is_web_page or places[0].startswith(".."))
