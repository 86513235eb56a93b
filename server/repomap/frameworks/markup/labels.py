"""How code and templates ask for a translation."""

import html
import re
from collections.abc import Iterator

from repomap.languages.translations import translations_in
from repomap.languages.workspace import name_of

_TRANSLATING_CALL = re.compile(
    r"""(?:(?<![\w-])(?:tc?|_{1,2}|lang|\w*[tT]rans(?:late|loco|_choice)?|\w*gettext\w*|instant)[( ]\s*"""
    r"""|\b(?:i18nKey|keypath|v-t|translate|transloco)\]?=["{]?|[lL]ocalizer\[)\Z"""
)
_TRANSLATING_PIPE = re.compile(r"\s*\|\s*(?:t|trans|translate|transloco)\b")
_COMMENT = re.compile(r"\s*(?://|#\s|\*|/\*|<!--|\{\{--|\{#\s)")
_UNIT = re.compile(r"<trans-unit\b(?s:.*?)(?:</trans-unit>|\Z)")
_SOURCE = re.compile(r"<source>(?:\s*+<x [^<>]*+>)*+([^<]*+)")
_ORIGIN = re.compile(r'"sourcefile">([^<]++)</context>\s*+<context context-type="linenumber">(\d{1,9})')


def key_on(path: str, text: str, line: int) -> str:
    """Return the key of the entry on a line of a catalogue, or ""."""
    entries = translations_in(path, text)
    # The text of a gettext entry follows its key, and that of an XML entry its opening tag.
    lines = (line, line + 1) if path.endswith((".po", ".pot", ".xlf", ".xliff", ".resx")) else (line,)
    return next((each.key for each in entries if each.line in lines), "")


def spellings(catalogue: str, key: str) -> list[str]:
    """Return how code spells a catalogue's key: its file may be a namespace, and its first step the locale."""
    stem = name_of(catalogue).partition(".")[0]
    if catalogue.endswith(".php"):
        return [f"{stem}.{key}"]
    first, _, rest = key.partition(".")
    is_locale = bool(rest) and first in name_of(catalogue).split(".") and catalogue.endswith((".yml", ".yaml"))
    return [rest] if is_locale else [key, f"{stem}:{key}"]


def columns_asking_for(key: str, line: str) -> Iterator[int]:
    """A key of one word could be any string, so it counts only where it is seen to be translated."""
    if key not in line or _COMMENT.match(line):
        return
    for found in re.finditer(rf"""(?:(["'`])|@@)({re.escape(key)})(?(1)\1|["':])""", line):
        before = line[max(0, found.start() - 40) : found.start()]
        is_translated = _TRANSLATING_CALL.search(before) or _TRANSLATING_PIPE.match(line, found.end())
        if is_translated or not found[1] or re.fullmatch(r"[\w-]+(?:[.:][\w-]+)+", key):
            yield found.start(2)


def origins_of(text: str, key: str) -> Iterator[tuple[str, int, str]]:
    """Yield where an XLIFF file says that a unit's text was extracted: a path, a line, and how the text starts."""
    for unit in (each[0] for each in _UNIT.finditer(text) if f'id="{key}"' in each[0]):
        if (source := _SOURCE.search(unit)) and (start := html.unescape(source[1]).strip().partition("\n")[0]):
            yield from ((path, int(line), start) for path, line in _ORIGIN.findall(unit))
