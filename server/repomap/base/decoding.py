"""Bytes as text, for every file that repomap reads."""

from typing import NamedTuple

_NOT_FOR_CODE = frozenset({"shift_jis_2004"})  # it reads a backslash as a yen sign, which cp932 does not


class Decoded(NamedTuple):
    text: str  # with "\n" for every line ending
    legacy_encoding: str  # "" for ASCII and Unicode; any other is a guess, unless the file declares it


def decode(data: bytes) -> Decoded:
    import chardet

    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        compat_names=False,
        exclude_encodings=_NOT_FOR_CODE,
    )["encoding"]
    text = data.decode(encoding or "utf-8", errors="replace")
    is_legacy = encoding and not encoding.startswith("utf") and not text.isascii()
    return Decoded(with_plain_line_endings(text), str(encoding) if is_legacy else "")


def with_plain_line_endings(text: str) -> str:
    """Unify line endings and drop a BOM. A form feed or U+2028 ends no line, so never use `str.splitlines`."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
