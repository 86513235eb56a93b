"""The names that `from repomap import …` offers. Everything else in the package is internal."""

from repomap.api.facade import RepoMap
from repomap.api.graph_answers import Cursor
from repomap.api.status import Activity, Status
from repomap.base.errors import CacheError, InvalidRequestError, RepoMapError, UnknownTargetError, WorkspaceError
from repomap.base.settings import Endpoint, Settings
from repomap.base.usage import Usage
from repomap.base.wire import Location
from repomap.context.results import ChatError, Citation, ContextSlice, Explanation, Map, Outline
from repomap.context.source import Source
from repomap.context.structure import Structure
from repomap.descriptions.results import BadRow, Description, Descriptions, SendingPlan, Undescribed, Wanted
from repomap.graph.diagram import Diagram
from repomap.graph.entries import Entries
from repomap.graph.history import History
from repomap.graph.impact import Impact
from repomap.graph.listing import Graph
from repomap.graph.paths import Chain
from repomap.graph.references import References
from repomap.graph.trace import Trace
from repomap.search.results import Answer, Coverage, Governing, Hit, SymbolHit

__all__ = [
    "Activity",
    "Answer",
    "BadRow",
    "CacheError",
    "Chain",
    "ChatError",
    "Citation",
    "ContextSlice",
    "Coverage",
    "Cursor",
    "Description",
    "Descriptions",
    "Diagram",
    "Endpoint",
    "Entries",
    "Explanation",
    "Governing",
    "Graph",
    "History",
    "Hit",
    "Impact",
    "InvalidRequestError",
    "Location",
    "Map",
    "Outline",
    "References",
    "RepoMap",
    "RepoMapError",
    "SendingPlan",
    "Settings",
    "Source",
    "Status",
    "Structure",
    "SymbolHit",
    "Trace",
    "Undescribed",
    "UnknownTargetError",
    "Usage",
    "Wanted",
    "WorkspaceError",
]
