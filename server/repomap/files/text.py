"""Text whose lines are the ones that an editor shows."""

from repomap.base.decoding import with_plain_line_endings

_SNIFFED_CHARS = 8192


def is_binary(data: bytes, text: str) -> bool:
    """Return whether `data`, decoded as `text`, has NUL bytes other than those of ASCII in UTF-16 or UTF-32."""
    head = text[:_SNIFFED_CHARS]
    return b"\0" in data[:_SNIFFED_CHARS] and ("\0" in head or not any(map(str.isascii, head)))


def normalize(text: str) -> str:
    """Return the text as the index holds it: with "\\n" for every line ending, and no BOM or NUL."""
    return with_plain_line_endings(text).replace("\0", "\ufffd")


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def without_surrogates(text: str) -> str:
    """JSON and argv can carry lone surrogates, which SQLite and tokenizers refuse."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
