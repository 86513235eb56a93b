"""The requests that tests, front ends and templates send, by URL or by the name of a route.

They are found in the text, so templates count too, and no file has to be parsed.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.model import METHODS, UNKNOWN_PART

_VERBS = "|".join(METHODS)
_HOLE = r"\$\{[^{}\n]{0,80}\}|#\{[^{}\n]{0,80}\}|\{\{[^{}\n]{0,80}\}\}|\{[^{}\n]{0,80}\}|\$\w+|%[sdv]"
_LITERAL = re.compile(rf"""(["'`])((?:{_HOLE}|[\w.:@~-])*+/(?:{_HOLE}|[^\s"'`<>]){{0,300}}+)\1""")
_HOLES = re.compile(_HOLE)
_ADDED = re.compile(r"""\s*\+\s*(?:["'`]([^"'`\n]*)["'`]|[\w.$]+(?:\([^()\n]*\))?)""")
_BASE = re.compile(r"""([\w.$]+(?:\([^()\n]*\))?)\s*\+\s*f?$""")
_CONSTANT = re.compile(r"""\b(\w+)\s*[:=]\s*["'`]((?:https?://[\w.:-]+)?/[\w/.-]*)["'`]""")
_CALL = re.compile(rf"""(?i)(?:\b|_)({_VERBS})(?:_?json|async|asjsonasync)?(?:<[^()\n]*>)?["']?\s*[(,]?\s*[f$]?$""")
_SENDER = re.compile(
    r"""(?i)(?:fetch|request|axios|ajax|visit|goto|api|url|uri|href|action|endpoint)\w*\s*[(=:]?\s*[f{$]?$"""
)
_OPTION = re.compile(rf"""(?i)[^;()]{{0,200}}?\b(?:method|type)["']?\s*[:=]\s*["']({_VERBS})\b""")
_LOCAL_ORIGIN = re.compile(r"https?://(?:localhost|127\.0\.0\.1|testserver|[\w-]+)(?::[^/]*)?(?=/)")
_NAMED = re.compile(
    r"""(?:(?:reverse(?:_lazy)?|url_for|path_for|redirect|route|path)\(|\{% url)\s*["']([\w.:-]+)["']"""
)
_HELPER = re.compile(r"\b([a-z]\w*)_(?:path|url)\b")
_COMMENT = re.compile(r"\s*(?://|#|\*|/\*|import\b|from\b)")
_CONTEXT_CHARS = 120


class Request(NamedTuple):
    offset: int
    method: str  # "" if it is not known
    url: str  # or the name of a route
    is_named: bool = False
    has_base: bool = False  # something unknown may stand before the URL
    is_sent: bool = False  # it is handed to something that sends requests, and so is surely a URL


def requests_in(text: str, path: str) -> Iterator[Request]:
    constants: dict[str, str] | None = None
    for match in _LITERAL.finditer(text):
        before = text[max(0, match.start() - _CONTEXT_CHARS) : match.start()]
        if _COMMENT.match(before.rpartition("\n")[2]):
            continue
        url, end = match[2], match.end()
        while (added := _ADDED.match(text, end)) and end - match.end() < _CONTEXT_CHARS:
            url, end = url + (UNKNOWN_PART if added[1] is None else added[1]), added.end()
        if base := _BASE.search(before) if "+" in before[-20:] else None:
            url, before = f"{{{base[1]}}}{url}", before[: base.start()]
        if hole := _HOLES.match(url):
            constants = dict(_CONSTANT.findall(text)) if constants is None else constants
            known = constants.get(hole[0].strip("${#} ").rpartition(".")[2])
            url = (UNKNOWN_PART if known is None else known) + url[hole.end() :]
        url = _LOCAL_ORIGIN.sub("", _HOLES.sub(UNKNOWN_PART, url), count=1)
        method, has_base = _method(before, text, end), url.startswith(UNKNOWN_PART)
        is_sent = bool(method or _SENDER.search(before[-40:]))
        if "//" not in url and not url.startswith(".") and (is_sent or url.startswith(("/", UNKNOWN_PART))):
            method = method or ("GET" if re.search(r"fetch\($", before) and text[end : end + 1] == ")" else "")
            yield Request(match.start(), method, url.lstrip(UNKNOWN_PART), False, has_base or is_sent, is_sent)
    for pattern in (_NAMED, _HELPER) if path.endswith((".rb", ".erb", ".haml", ".slim")) else (_NAMED,):
        for match in pattern.finditer(text):
            before = text[max(0, match.start() - _CONTEXT_CHARS) : match.start()]
            yield Request(match.start(), _method(before, "", 0), match[1], is_named=True)


def _method(before: str, text: str, end: int) -> str:
    found = _CALL.search(before[-60:].replace(".Method", ".")) or _OPTION.match(text, end)
    return found[1].upper() if found else ""
