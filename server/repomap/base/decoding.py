"""Bytes as text, for every file that repomap reads."""

from typing import NamedTuple


class Decoded(NamedTuple):
    text: str  # with "\n" for every line ending
    legacy_encoding: str  # "" for ASCII and Unicode; any other is a guess, unless the file declares it


def decode(data: bytes) -> Decoded:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    text = data.decode(encoding or "utf-8", errors="replace")
    is_legacy = encoding and not encoding.lower().startswith("utf") and not text.isascii()
    return Decoded(with_plain_line_endings(text), str(encoding) if is_legacy else "")


def with_plain_line_endings(text: str) -> str:
    """Unify line endings and drop a BOM. A form feed or U+2028 ends no line, so never use `str.splitlines`."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
