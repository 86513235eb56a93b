"""Run tree-sitter within bounds."""

import time

from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range

from repomap.base import limits
from repomap.base.cancellation import check_cancelled, is_cancelled

_READ_BYTES = 16_384
MAX_DEPTH = 200  # a query's cost grows with the square of the depth; written code stays far above this
_MAX_OPEN_MATCHES = 512
_MAX_ERROR_TOKENS = 12_000


class CutShortError(Exception):
    """Its message says which bound the file ran into."""


def _out_of_time() -> CutShortError:
    check_cancelled()
    return CutShortError(f"parsing took over {limits.MAX_PARSE_SECONDS:g} s")


class Deadline:
    """In this thread's CPU time, so that a busy machine does not change what a file yields."""

    def __init__(self, share: float = 1.0) -> None:
        self._cpu_end = time.thread_time() + share * limits.MAX_PARSE_SECONDS
        self._earliest_end = time.monotonic() + share * limits.MAX_PARSE_SECONDS  # this clock is cheaper to read

    def has_passed(self, *_: object) -> bool:
        return is_cancelled() or (time.monotonic() >= self._earliest_end and time.thread_time() >= self._cpu_end)

    def check(self) -> None:
        if self.has_passed():
            raise _out_of_time()


def parse_tree(language: Language, data: bytes, deadline: Deadline, only: Range | None = None) -> Node:
    """Return the tree of `data`, or of `only` a range of it. Raises CutShortError."""
    if not data.endswith(b"\n"):  # Kotlin's scanner never returns from an annotation that ends the input
        data += b"\n"

    def read(offset: int, _: object) -> bytes:
        """Return the next bytes, or end the input once time is up: a scanner can run for long without reporting
        progress.
        """
        nonlocal data
        if offset < len(data) - 1 and deadline.has_passed():
            data = data[:offset] + b"\n"
        return data[offset : offset + _READ_BYTES]

    try:
        tree = Parser(language, included_ranges=only and [only]).parse(read, progress_callback=deadline.has_passed)
    except ValueError:
        raise _out_of_time() from None
    deadline.check()
    if _error_cost(tree.root_node) > _MAX_ERROR_TOKENS**2:
        raise CutShortError("it has too many syntax errors")
    return tree.root_node


def _error_cost(root: Node) -> int:
    """Return an estimate of the time that errors add to a query.

    A query cannot be interrupted, and takes quadratic time over a run of tokens that the parser gave up on.
    """
    cost, pending = 0, [root] if root.has_error else []
    while pending:
        node = pending.pop()
        if node.is_error:
            cost += (node.child_count - node.named_child_count) ** 2
        pending += (child for child in node.children if child.has_error)
    return cost


def first_error_line(root: Node) -> int:
    node = root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point[0] + 1


def run_query(query: Query, root: Node) -> list[tuple[int, dict[str, list[Node]]]]:
    cursor = QueryCursor(query, match_limit=_MAX_OPEN_MATCHES)
    cursor.set_max_start_depth(MAX_DEPTH)
    return cursor.matches(root)
