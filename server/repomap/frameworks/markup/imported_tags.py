"""The components that a file imports and shows as tags. Such a component is a whole file, and has no symbol."""

from collections.abc import Iterator

from repomap.frameworks.markup.model import NamedUse
from repomap.frameworks.markup.tags import tags_in
from repomap.frameworks.model import Project

COMPONENT_ENDINGS = (".vue", ".svelte", ".astro")


def imported_components(project: Project, path: str) -> dict[str, str]:
    """Return their files by their local names."""
    bindings = (each for link in project.links(path) for each in link.bindings)
    return {each.local: each.target for each in bindings if each.target.endswith(COMPONENT_ENDINGS)}


def uses_in(project: Project, path: str) -> Iterator[NamedUse]:
    text, imported = project.text(path), imported_components(project, path)
    start = max(0, text.find("\n---")) if text.startswith("---") else 0
    for tag in tags_in(text, start) if imported else ():
        if tag.name in imported and not tag.is_closing:
            yield NamedUse(tag.offset, len(tag.name), imported[tag.name], "")
