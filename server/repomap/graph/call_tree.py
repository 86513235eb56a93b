"""Walk the calls from some starts, and choose the steps to show. A definition stands where it is first reached."""

import heapq
import re
from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.frameworks.model import Defined
from repomap.frameworks.stock import is_ui_kit
from repomap.graph.calls import CallSite
from repomap.index.snapshot import Snapshot

SCREEN_ROWS = 40
_MOST_ROWS = 2_000
_MOST_WEIGHED = 400  # steps that are looked at to fill a screen
_MOST_CHAINS = 5
_HELPER_CALLERS = 4
_HELPER_PATH = re.compile(
    r"(?i)(?:^|[/._-])(?:utils?|utilities|helpers?|log|logger|logging|errors?|exceptions?|i18n)[/._]"
)
# How much of its parent's interest a step keeps, by kind. What crosses to another system gains.
_INTEREST = {
    "request": 2.0,
    "rpc": 2.0,
    "query": 1.3,
    "override": 0.95,
    "job": 1.0,
    "member": 0.8,
    "link": 0.15,
    "file": 0.4,
    "middleware": 0.35,
}
_PLAIN_INTEREST = 0.7
_HELPER_INTEREST = 0.3
_ENDS = ("link", "query")  # nothing runs below these as a part of the same call

Follow = Callable[[Snapshot, CallSite], list[CallSite]]


class Node(NamedTuple):
    call: CallSite
    parent: int
    depth: int


class CallTree:
    def __init__(self, snapshot: Snapshot, starts: Sequence[CallSite], follow: Follow) -> None:
        self._snapshot, self._follow = snapshot, follow
        self.nodes = [Node(each, -1, 0) for each in starts]
        self._seen = {each.to for each in starts}
        self._callers: Counter[Defined] = Counter()
        self._opened: set[int] = set()

    def to_depth(self, depth: int) -> set[int]:
        ahead = deque(range(len(self.nodes)))
        while ahead and len(self.nodes) < _MOST_ROWS and self.nodes[ahead[0]].depth < depth:
            ahead += self._open(ahead.popleft())
        return set(range(min(len(self.nodes), _MOST_ROWS)))

    def to_ends(self, ends: Sequence[Defined], depth: int | None) -> set[int]:
        """Return the steps of the shortest few chains that reach one of `ends`."""

        def is_end(place: Defined) -> bool:
            line = place.symbol.name_line
            return any(end.path == place.path and end.symbol.start_line <= line <= end.symbol.end_line for end in ends)

        ahead = deque(range(len(self.nodes)))
        reached: list[int] = []
        while ahead and len(reached) < _MOST_CHAINS:
            node = self.nodes[at := ahead.popleft()]
            if is_end(node.call.to):
                reached.append(at)
            elif node.depth != depth:
                opened = self._open(at, with_uses=True)
                ahead += opened
                self._seen -= {to for each in opened if is_end(to := self.nodes[each].call.to)}  # for the next chain
        return {each for at in reached for each in self._with_ancestors(at)}

    def to_fit_screen(self) -> set[int]:
        """Return the steps of most interest: those near a start and those on the way to a request or query."""
        interest = dict.fromkeys(range(len(self.nodes)), 1.0)
        ahead = [(-1.0, at) for at in interest]
        while ahead and len(self.nodes) < _MOST_WEIGHED:
            parent = heapq.heappop(ahead)[1]
            for at in self._open(parent):
                call = self.nodes[at].call
                interest[at] = min(1.0, interest[parent] * self._share(call))
                if call.kind != "middleware" and not self._is_ui_kit(call):
                    heapq.heappush(ahead, (-interest[at], at))
        exits = (at for at, node in enumerate(self.nodes) if node.call.kind in ("request", "rpc", "query"))
        leading_out = {each for at in exits for each in self._with_ancestors(at)}
        for at, (call, parent, depth) in enumerate(self.nodes):
            is_inside_helper = depth > 1 and self._is_helper(self.nodes[parent].call) and at not in leading_out
            if depth and (is_inside_helper or self._is_ui_kit(call) or not interest[parent]):
                interest[at] = 0
        shown: set[int] = set()
        for at in sorted(filter(interest.get, interest), key=lambda at: (-interest[at], at)):
            if len(added := shown.union(self._with_ancestors(at))) <= SCREEN_ROWS:
                shown = added
        return shown

    def folded(self, shown: set[int]) -> Counter[int]:
        """Return for each step how many directly below it are not shown."""
        for at in sorted(shown - self._opened):
            self._open(at)
        return Counter(node.parent for at, node in enumerate(self.nodes) if at not in shown)

    def _open(self, at: int, *, with_uses: bool = False) -> list[int]:
        """Add the steps below one, and return their positions."""
        check_cancelled()
        self._opened.add(at)
        call, _, depth = self.nodes[at]
        below = [] if call.kind in _ENDS else self._follow(self._snapshot, call)
        self._callers.update({each.to for each in below})
        first = len(self.nodes)
        added: set[Defined] = set()
        for each in below:
            if each.to not in self._seen and each.to not in added and (with_uses or each.kind != "use"):
                self.nodes.append(Node(each, at, depth + 1))
                added |= set() if each.kind == "use" else {each.to}
                if each.kind not in ("use", "link"):  # which leave a call of the same definition to be followed
                    self._seen.add(each.to)
        return list(range(first, len(self.nodes)))

    def _with_ancestors(self, at: int) -> list[int]:
        chain = []
        while at >= 0:
            chain.append(at)
            at = self.nodes[at].parent
        return chain

    def _share(self, call: CallSite) -> float:
        if call.kind == "runs" and call.to.symbol.signature:  # a workflow is about its jobs, not the programs' insides
            return _HELPER_INTEREST
        return _INTEREST.get(call.kind) or (_HELPER_INTEREST if self._is_helper(call) else _PLAIN_INTEREST)

    def _is_helper(self, call: CallSite) -> bool:
        return call.kind == "call" and (
            self._callers[call.to] >= _HELPER_CALLERS or bool(_HELPER_PATH.search(call.to.path))
        )

    def _is_ui_kit(self, call: CallSite) -> bool:
        return is_ui_kit(call.to.path, self._snapshot.text)
