"""A file's bytes, which is what tree-sitter counts in, and the way back to lines and code points."""

from collections.abc import Callable

from tree_sitter import Node

_HEAD_BYTES = 1_000
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Source:
    def __init__(self, text: str, mask: Callable[[bytes], bytes] | None) -> None:
        self.data = text.encode("utf-8", "replace")
        self.masked = mask(self.data) if mask else self.data
        self._is_ascii = len(self.data) == len(text)

    def text(self, node: Node | None) -> str:
        return self.data[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""

    def head(self, node: Node) -> str:
        """Return the start of a node's text, where all of it could be long."""
        return self.between(node.start_byte, min(node.end_byte, node.start_byte + _HEAD_BYTES))

    def between(self, start: int, end: int) -> str:
        return self.data[start:end].decode("utf-8", "replace")

    def masked_between(self, start: int, end: int) -> str:
        return self.masked[start:end].decode("utf-8", "replace")

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def column(self, node: Node) -> int:
        column = node.start_point[1]
        return column if self._is_ascii else len(self.between(node.start_byte - column, node.start_byte))


def blank(data: bytes) -> bytes:
    """Return spaces in place of `data`, with the line breaks kept."""
    return data.translate(_TO_SPACES)


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def last_line_of(node: Node) -> int:
    """Return the last line that holds some of a node's text. Some nodes, such as #define, take in their line break."""
    row, column = node.end_point
    return row + 1 if column else max(row, line_of(node))


def child_of_type(node: Node, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None)
