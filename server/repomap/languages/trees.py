"""Run tree-sitter within bounds."""

import time

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from repomap.base import limits

_READ_BYTES = 16_384
_MAX_QUERY_DEPTH = 200  # a query's cost grows with the square of the depth; written code stays far above this
_MAX_OPEN_MATCHES = 512


class OutOfTimeError(Exception):
    pass


class Deadline:
    """In this thread's CPU time, so that a busy machine does not change what a file yields."""

    def __init__(self) -> None:
        self._cpu_end = time.thread_time() + limits.MAX_PARSE_SECONDS
        self._earliest_end = time.monotonic() + limits.MAX_PARSE_SECONDS  # this clock is cheaper to read

    def has_passed(self, *_: object) -> bool:
        return time.monotonic() >= self._earliest_end and time.thread_time() >= self._cpu_end

    def check(self) -> None:
        if self.has_passed():
            raise OutOfTimeError


def parse_tree(language: Language, data: bytes, deadline: Deadline) -> Node:
    # The progress callback is honoured only together with a reader function.
    try:
        tree = Parser(language).parse(
            lambda offset, _: data[offset : offset + _READ_BYTES], progress_callback=deadline.has_passed
        )
    except ValueError:
        raise OutOfTimeError from None
    return tree.root_node


def run_query(query: Query, root: Node) -> list[tuple[int, dict[str, list[Node]]]]:
    cursor = QueryCursor(query, match_limit=_MAX_OPEN_MATCHES)
    cursor.set_max_start_depth(_MAX_QUERY_DEPTH)
    return cursor.matches(root)
