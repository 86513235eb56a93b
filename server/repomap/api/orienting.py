"""The map, the outline, context slices and explanations."""

from repomap.api.graphing import Graphing
from repomap.api.searching import Searching


class Orienting(Searching, Graphing):
    pass
