"""The names that `from repomap import …` offers. Everything else in the package is internal."""

from repomap.api.facade import RepoMap
from repomap.api.status import Activity, Status
from repomap.base.errors import CacheError, InvalidRequestError, RepoMapError, UnknownTargetError, WorkspaceError
from repomap.base.settings import Endpoint, Settings
from repomap.base.usage import Usage
from repomap.base.wire import Location
from repomap.context.results import Citation, ContextSlice, Explanation, Map, Outline
from repomap.search.results import Answer, Coverage, Governing, Hit, SymbolHit

__all__ = [
    "Activity",
    "Answer",
    "CacheError",
    "Citation",
    "ContextSlice",
    "Coverage",
    "Endpoint",
    "Explanation",
    "Governing",
    "Hit",
    "InvalidRequestError",
    "Location",
    "Map",
    "Outline",
    "RepoMap",
    "RepoMapError",
    "Settings",
    "Status",
    "SymbolHit",
    "UnknownTargetError",
    "Usage",
    "WorkspaceError",
]
