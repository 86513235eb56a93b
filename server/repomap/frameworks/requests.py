"""A request as the routes are matched against it, and the places where code asks for a route by its name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.clients.following import OPEN_PART
from repomap.frameworks.clients.table import Sending
from repomap.frameworks.clients.terms import NAME_END, NAME_START
from repomap.frameworks.model import UNKNOWN_PART

_NAME = re.compile(f"{NAME_START}(.*?){NAME_END}")
_ORIGIN = re.compile(rf"(?:(?:https?|wss?|{UNKNOWN_PART}):|{UNKNOWN_PART}(?=//{UNKNOWN_PART})|(?=//[\w-]+\.))//([^/]*)")
_LOCAL_HOST = re.compile(
    rf"(?:127\.0\.0\.1|0\.0\.0\.0|[\w{UNKNOWN_PART}-]*(?:[\w.-]*\.(?:local|internal|test))?)(?::[^/]*)?"
)
_TEST_HOST = re.compile(r"(?:\w+\.)?example\.(?:com|org)")
_OTHER_SCHEME = re.compile(r"[a-z]+:(?!/)|#")
_NAMED = re.compile(
    r"""(?:(?:reverse(?:_lazy)?|url_for|path_for|redirect|route|path|generateUrl)\(|\{% url)\s*["']([\w.:-]+)["']"""
)
_HELPER = re.compile(r"\b([a-z]\w*)_(?:path|url)\b")  # of Rails
_HELPER_METHOD = re.compile(r"""method["']?(?::|\s*=>)\s*[:"'](\w+)""")
_HELPER_FORM = re.compile(r"\b(?:form_with|form_for|form_tag|button_to)\b")
_COMMENT = re.compile(r"\s*(?://|#|\*|/\*)")
_CONTEXT_CHARS = 200


class Request(NamedTuple):
    method: str  # "" if it is not known
    url: str  # or the name of a route
    sending: Sending = "request"
    is_named: bool = False
    has_base: bool = False  # something unknown may stand before the URL
    tail: str = ""  # the rest of the path, after the URL of a named route


def request_to(method: str, url: str, sending: Sending, *, is_test: bool) -> Request | None:
    """Return the request for a URL as the code puts it together. None if it goes to another site."""
    url = re.sub(f"[{UNKNOWN_PART}{OPEN_PART}]+", UNKNOWN_PART, url.strip()).replace(f"{UNKNOWN_PART}http", "http", 1)
    if (named := _NAME.search(url)) and "?" not in url[: named.start()]:
        tail = re.split(rf"[?#]|^{UNKNOWN_PART}$", url[named.end() :])[0]
        return Request(method, named[1], sending, is_named=True, tail=tail if tail.strip("/") else "")
    if origin := _ORIGIN.match(url):
        if not (_LOCAL_HOST.fullmatch(origin[1]) or (is_test and _TEST_HOST.fullmatch(origin[1]))):
            return None
        url = UNKNOWN_PART * origin[1].endswith(UNKNOWN_PART) + url[origin.end() :] or "/"
    elif _OTHER_SCHEME.match(url):
        return None
    path = re.split(r"[?#]", url)[0]
    rooted = re.sub(rf"^(?:/*{UNKNOWN_PART}(?=/))+|^{UNKNOWN_PART}", "", path) if path[:1] == UNKNOWN_PART else path
    return Request(method, re.sub("//+", "/", rooted), sending, has_base=not path.startswith("/"))


def routes_named_in(text: str, path: str) -> Iterator[tuple[int, Request]]:
    """Yield each offset at which code has its framework make a route's URL, which a browser follows later."""
    is_ruby = path.endswith((".rb", ".erb", ".haml", ".slim", ".jbuilder"))
    for match in (_HELPER if is_ruby else _NAMED).finditer(text):
        before = text[max(0, match.start() - _CONTEXT_CHARS) : match.start()].rpartition("\n")[2]
        if _COMMENT.match(before) or before.endswith("def "):
            continue
        after = text[match.end() : match.end() + _CONTEXT_CHARS].partition("\n")[0] if is_ruby else ""
        option = _HELPER_METHOD.search(before + after) if is_ruby else None
        method = option[1].upper() if option else "POST" if is_ruby and _HELPER_FORM.search(before) else ""
        yield match.start(), Request(method, match[1], "request" if method else "link", is_named=True)
