"""What a module of `web/` says about its framework."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from repomap.frameworks.model import Defined, Project, Route
from repomap.frameworks.values import ClassValue, Value

if TYPE_CHECKING:
    from repomap.frameworks.call_site import CallSite
    from repomap.frameworks.evaluation import Evaluator

# Returns the call's value, or None if the call is not what the rule describes.
Rule = Callable[["CallSite"], Value]


@dataclass(frozen=True, eq=False)
class Framework:
    name: str
    languages: Set[str]
    marks: tuple[str, ...] = ()  # patterns, of which one occurs in each file that sets up routes
    calls: Mapping[str, Rule] = field(default_factory=dict)  # by the name of the function, method or decorator
    classes: Callable[["Evaluator", "Framework", ClassValue], None] | None = None  # for routes in annotations
    router_types: Set[str] = frozenset()  # a parameter of one of these types is a router
    group_types: Set[str] = frozenset()  # the same, but with a prefix that only a caller can tell
    router_names: str = ""  # a pattern for the receivers of unknown origin that are routers
    router_attributes: Set[str] = frozenset()  # those of a router that stand for it
    implicit_router: bool = False  # calls without a receiver add to the enclosing block's router
    file_prefix: Callable[[str], str] = lambda path: ""  # of a file's implicit router
    file_routes: Callable[[Project], Iterable[Route]] | None = None  # for routes that folders declare
    # Returns what a handler's own definition puts before it, and the methods that it allows if it names any.
    guards: Callable[["Evaluator", "Framework", Defined], tuple[Sequence[Value], Sequence[str]]] | None = None
    keeps_trailing_slash: bool = False  # so that "/" under the prefix "/a" is "/a/"
    # Set if the first route that matches runs: what makes one application, a router or the lists in one file.
    first_match: Literal["", "router", "file"] = ""
    constraints: str = ""  # a pattern for a file in which a parameter may take less than its spelling shows
    helpers: str = ""  # a pattern for the names of a project's own functions that are read wherever they are called
    finish: Callable[["Evaluator", "Framework"], None] | None = None  # runs once all files are read
    in_browser: bool = False  # its routes are pages that no server knows

    def is_used_in(self, text: str) -> bool:
        return any(mark.search(text) for mark in self._marks)

    @cached_property
    def _marks(self) -> list[re.Pattern[str]]:
        return [re.compile(mark) for mark in self.marks]  # apart, since a search for a fixed start is much quicker


JAVASCRIPT = frozenset({"javascript", "typescript", "tsx"})
JVM = frozenset({"java", "kotlin"})
