"""From bytes to text whose lines are the ones that an editor shows."""

import codecs

_SNIFF_BYTES = 8192


def decode(data: bytes) -> str | None:
    """The text of `data` with "\\n" for every line ending, or None if it is binary."""
    if encoding := _wide_encoding(data):
        text = data.decode(encoding, errors="replace")
        return None if "\0" in text[:_SNIFF_BYTES] else normalize(text)
    if b"\0" in data[:_SNIFF_BYTES]:
        return None
    try:
        return normalize(data.decode("utf-8"))
    except UnicodeDecodeError:
        return normalize(_decode_legacy(data.removeprefix(codecs.BOM_UTF8)))


def normalize(text: str) -> str:
    """Unify line endings and drop a BOM. A form feed or U+2028 ends no line, so never use `str.splitlines`."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def without_surrogates(text: str) -> str:
    """JSON and argv can carry lone surrogates, which SQLite and tokenizers refuse."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a BOM, UTF-16 source code shows as ASCII with a NUL beside each byte.
    head = data[:512]
    if len(head) >= 8 and len(data) % 2 == 0 and b"\0" in head:
        for encoding, high, low in (("utf-16-le", head[1::2], head[::2]), ("utf-16-be", head[::2], head[1::2])):
            if high.count(0) > 0.8 * len(high) and sum(byte < 9 for byte in low) < 0.02 * len(low):
                return encoding
    return None


def _decode_legacy(data: bytes) -> str:
    """UTF-8 with a few bad bytes stays UTF-8; the rest is Windows-1252, which holds Latin-1's letters."""
    lenient = data.decode("utf-8", errors="replace")
    bad = lenient.count("\ufffd")
    good = len(lenient) - len(lenient.encode("ascii", errors="ignore")) - bad
    return lenient if good > bad else data.decode("cp1252", errors="replace")
