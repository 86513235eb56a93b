"""What a file exposes to templates, by the rules of every framework."""

from repomap.frameworks.markup.model import Exposed
from repomap.frameworks.model import Project


def exposed_by(project: Project, path: str) -> list[Exposed]:
    return []
