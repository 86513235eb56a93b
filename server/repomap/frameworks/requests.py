"""The requests that tests, front ends and templates send, by URL or by the name of a route.

They are found in the text, so templates count too, and no file has to be parsed.
"""

import bisect
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.model import METHODS, UNKNOWN_PART

_VERBS = "|".join(METHODS)
_HOLE = r"\$\{[^{}\n]{0,80}\}|#\{[^{}\n]{0,80}\}|\{\{[^{}\n]{0,80}\}\}|\{[^{}\n]{0,80}\}|\$\w+|%[sdv]"
_LITERAL = re.compile(rf"""(["'`])((?:{_HOLE}|[\w.:@~-])*+/(?:{_HOLE}|[^\s"'`<>]){{0,300}}+)\1""")
# One word is a URL only after a base, or in the hands of an HTTP client.
_ONE_WORD = re.compile(
    r"""(?:axios\w*|\bapi|[hH]ttp\w*)\.(?:get|post|put|patch|delete)(?:<[^()\n]{0,80}>)?\(\s*"""
    rf"""(?:[\w.]+(?:\([^()\n]{{0,40}}\))?\s*\+\s*)?(["'`])((?:{_HOLE})?[\w-]+(?:\?[^\s"'`]{{0,200}})?)\1"""
)
_HOLES = re.compile(_HOLE)
_ADDED = re.compile(r"""\s*\+\s*(?:["'`]([^"'`\n]*)["'`]|[\w.$]+(?:\([^()\n]*\))?)""")
_BASE = re.compile(r"""([\w.$]+(?:\([^()\n]*\))?)\s*\+\s*f?$""")
_CONSTANT = re.compile(r"""\b(\w+)\s*[:=]\s*["'`]((?:https?://[\w.:-]+)?/[\w/.-]*)["'`]""")
_VERB = rf"(?:\b|_)({_VERBS}|del)(?:_?json|async|asjsonasync|fromjsonasync|for(?:object|entity))?(?:<[^()\n]*>)?"
_CALL = re.compile(rf"""(?i){_VERB}["']?\s*[(,=]?\s*(?:url=)?[f$]?["']?$""")
_CALL_WITH_NAME = re.compile(rf"(?i)(?:{_VERB}|\bfetch)\(\s*(?:[\w$]+(?:\.|->))*\$?(\w+)(?=\s*[,()])")
_ASSIGNED = re.compile(r"(\w+)\s*(?::=|[:=])\s*(?:\([^()]*\)\s*=>\s*)?f?$")
_SENDER = re.compile(
    r"""(?i)(?:fetch|request|axios|ajax|visit|goto|api|url|uri|href|action|endpoint|query|mutation|useSWR)\w*\s*[(=:]?\s*[f{$]?$"""
)
_CLIENT = re.compile(r"(?i)(?:fetch|axios|requests\.|httpx\.|client\.|template\.|\bhttp\.(?:get|post|new))[^\n]*\s*$")
_LINK = re.compile(
    r"""(?i)\b(?:href|src|to)\s*[:=]\s*["'{]*$|(?:redirect\w*|navigate\w*|router\.\w+|goto)[ (][^\n]*$"""
)
_METHOD_OPTION = rf"""\b(?:method|type)["']?\s*[:=]\s*["']({_VERBS})\b"""
_OPTION_AFTER = re.compile(rf"""(?i)(?:[^;()<>]|\([^;()]{{0,80}}\)){{0,200}}?{_METHOD_OPTION}""")
_IS_OPTION = re.compile(r"""(?i)\b(?:url|uri|path|action|endpoint)["']?\s*[:=]\s*[f"'{]*$""")
_OPTION_BEFORE = re.compile(rf"""(?i)(?:{_METHOD_OPTION}|{_VERB}\(\{{)(?:[^;(){{}}<>]|\{{[^{{}}]*\}})*$""")
_LOCAL_ORIGIN = re.compile(
    rf"(?:https?|wss?)://(?:127\.0\.0\.1|[\w{UNKNOWN_PART}-]+(?:[\w.-]*\.(?:local|internal|test))?)(?::[^/]*)?(?=/)"
)
_NAMED = re.compile(
    r"""(?:(?:reverse(?:_lazy)?|url_for|path_for|redirect|route|path|generateUrl)\(|\{% url)\s*["']([\w.:-]+)["']"""
)
_IN_TYPE = re.compile(r"\n\s*\w+\??: $")
_HELPER = re.compile(r"\b([a-z]\w*)_(?:path|url)\b")
_COMMENT = re.compile(r"\s*(?://|#|\*|/\*|import\b|from\b)")
_CONTEXT_CHARS = 120
_OPTIONS_CHARS = 300


class Request(NamedTuple):
    offset: int
    method: str  # "" if it is not known
    url: str  # or the name of a route
    is_named: bool = False
    has_base: bool = False  # something unknown may stand before the URL
    is_sent: bool = False  # it is handed to something that sends requests, and so is surely a URL
    is_link: bool = False  # a browser follows it later, as with a redirect
    has_client: bool = False  # so it cannot be the path of a route that is being declared
    variable: str = ""  # to which it is assigned


def requests_in(text: str, path: str) -> list[Request]:
    """Return the requests in order. A URL in a variable stands where the variable is sent, with that call's method."""
    written = sorted([*_by_url(text), *_by_name(text, path)])
    held: dict[str, list[Request]] = {}
    for request in written:
        held.setdefault(request.variable, []).append(request)
    held.pop("", None)
    sent = []
    for call in _CALL_WITH_NAME.finditer(text) if held else ():
        if values := held.get(call[2]):
            value = values[max(0, bisect.bisect(values, call.start(), key=lambda each: each.offset) - 1)]
            method = _spelt(call[1] or "") or _method("fetch(", text, call.end())
            sent.append(value._replace(offset=call.start(2), method=method, has_base=not value.is_named, is_sent=True))
    other_uses = Counter(re.findall(r"\w+", text) if sent else ())
    other_uses.subtract(each.variable for each in (*written, *sent))
    only_sent = {each.variable for each in sent if other_uses[each.variable] <= 0}
    return sorted([*sent, *(each for each in written if each.variable not in only_sent)])


def _by_url(text: str) -> Iterator[Request]:
    constants: dict[str, str] | None = None
    end = 0
    for match in sorted((*_LITERAL.finditer(text), *_ONE_WORD.finditer(text)), key=lambda each: each.start(1)):
        before = text[max(0, match.start(1) - _OPTIONS_CHARS) : match.start(1)]
        if match.start(1) < end or _COMMENT.match(before.rpartition("\n")[2]):  # a later part of a sum is no URL
            continue
        url, end = match[2], match.end()
        while (added := _ADDED.match(text, end)) and end - match.end() < _CONTEXT_CHARS:
            url, end = url + (UNKNOWN_PART if added[1] is None else added[1]), added.end()
        if base := _BASE.search(before, max(0, len(before) - _CONTEXT_CHARS)) if "+" in before[-20:] else None:
            url, before = f"{{{base[1]}}}{url}", before[: base.start()]
        is_based = False
        if hole := _HOLES.match(url):
            constants = dict(_CONSTANT.findall(text)) if constants is None else constants
            known = constants.get(hole[0].strip("${#} ").rpartition(".")[2])
            url, is_based = (UNKNOWN_PART if known is None else known) + url[hole.end() :], True
        url, origins = _LOCAL_ORIGIN.subn("", _HOLES.sub(UNKNOWN_PART, url), count=1)
        if "//" in url or url.startswith("."):
            continue
        near = before[-60:]
        if text[end : end + 1] == ";" and _IN_TYPE.search(near):
            continue
        method = _method(before, text, end)
        is_sent = bool(method or _SENDER.search(near))
        if is_sent or url.startswith(("/", UNKNOWN_PART)):
            yield Request(
                match.start(1),
                method,
                url.lstrip(UNKNOWN_PART),
                has_base=url.startswith(UNKNOWN_PART) or is_sent,
                is_sent=is_sent,
                is_link=bool(_LINK.search(near)),
                has_client=bool(origins or _CLIENT.search(near) or (is_based and method)),
                variable=_variable(before),
            )


def _by_name(text: str, path: str) -> Iterator[Request]:
    for pattern in (_NAMED, _HELPER) if path.endswith((".rb", ".erb", ".haml", ".slim")) else (_NAMED,):
        for match in pattern.finditer(text):
            before = text[max(0, match.start() - _CONTEXT_CHARS) : match.start()]
            method = _method(before, "", 0)
            yield Request(match.start(), method, match[1], True, is_link=not method, variable=_variable(before))


def _method(before: str, text: str, end: int) -> str:
    """Return the HTTP method that the call around a URL names, or its options before or after the URL."""
    near = before[-60:]
    found = _CALL.search(near.replace(".Method", ".")) or _OPTION_AFTER.match(text, end)
    found = found or (_OPTION_BEFORE.search(before) if _IS_OPTION.search(near) else None)
    is_plain_fetch = near.endswith(("fetch(", "Fetch(")) and text[end : end + 1] == ")"
    return _spelt(found[found.lastindex or 1]) if found else "GET" * is_plain_fetch


def _spelt(verb: str) -> str:
    return "DELETE" if verb == "del" else verb.upper()


def _variable(before: str) -> str:
    found = _ASSIGNED.search(before[-80:]) if re.search(r"[:=>]\s*f?$", before[-20:]) else None
    return found[1] if found else ""
