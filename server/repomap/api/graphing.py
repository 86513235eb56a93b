"""The dependency graph, its diagram, impact and paths."""

from repomap.api.session import Session


class Graphing(Session):
    pass
