"""Which files, functions and calls may have to do with a request. Most code has not, and is passed over unread."""

import bisect
import re
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from typing import TypeVar

from repomap.frameworks.clients import terms
from repomap.frameworks.clients.table import FACTORIES, MADE_CLIENT, Needs, clients_for
from repomap.frameworks.clients.terms import URL_NAME, Definition, Invocation, may_hold_url, within
from repomap.frameworks.model import UNKNOWN_PART
from repomap.languages.neutral import nodes

Unread = TypeVar("Unread", bound=tuple[nodes.Function, str, str])

# Each pattern starts with a fixed character, which makes the search several times faster than one alternation.
_SIGNS_OF_URLS = (
    re.compile(r"""/(?:(?<=["'`}]/)[\w{$%#?]|(?<=://)(?:localhost|127\.|[\w-]+[:/])|(?<=api/)|(?<=v\d/))"""),
    re.compile(r"r(?:everse(?:_lazy)?|oute)\("),
    re.compile(r"url_for\("),
)
_CLIENT_CALL = re.compile(
    r"\.(?:(?<=lient\.)|(?<=ttp\.)|(?<=ttpx\.)|(?<=requests\.))"
    r"(?i:get|post|put|patch|delete|head|options|request|newreq)"
)
_SIGNS_OF_SENDING = (
    _CLIENT_CALL,
    re.compile(r"urlopen\("),
    re.compile(  # a call that is given a URL
        r"""\((?<!actory\.get\()(?<!actory\.post\()(?<!rf\.get\()(?<!Equal\()(?<!join\()(?<!Path\()\s*"""
        r"""(?:(?:["'][A-Za-z]{3,7}["']|[\w.]*(?:Method\w*|conn)),\s*)?"""
        r"""(?:[f$]?["'`](?:/|\$?\{\w*(?i:url))|reverse\(|route\(|url_for\(|[\w$.>-]{0,40}(?i:ur[li]|endpoint)\b(?!=|\s*[:.]))"""
    ),
)
_RUBY_SIGN = re.compile(r"""_(?:path|url)\b|\w ["']/""")
_ENDPOINTS = re.compile(r"createApi|injectEndpoints")
_LONGEST_KEPT_TEXT = 300


class Selection:
    def __init__(self, family: str, text: str, starts: Sequence[int], *, is_test: bool) -> None:
        """`starts` holds the offset of each line."""
        self.family, self._text, self._starts, self._is_test = family, text, starts, is_test
        # A front end's wrappers have any name and take any word, so all of it is read.
        self._is_front_end = family == "javascript" and not is_test
        self._signs = () if self._is_front_end else _SIGNS_OF_SENDING + (_RUBY_SIGN,) * (family == "ruby")
        self._own_senders: Set[str] = frozenset()
        self.has_endpoints = self._is_front_end and bool(_ENDPOINTS.search(text))

    @property
    def is_worth_parsing(self) -> bool:
        if self._is_front_end:
            return True
        if self._is_test:  # elsewhere, a file may also hold the URLs that others send
            return bool(self._sending) or (self.family != "python" and bool(self._urls))
        return bool(self._urls) or bool(_CLIENT_CALL.search(self._text))

    def is_worth_reading(self, function: nodes.Function) -> bool:
        start, end = self._span(function)
        if self._is_front_end or _holds_any(self._sending, start, end):
            return True
        if function.name.startswith("test_") and self.family == "python":  # it makes no URL for others
            return "reverse(" in self._text[start:end] or "url_for(" in self._text[start:end]
        return _holds_any(self._urls, start, end) or bool(URL_NAME.search(function.name))

    @cached_property
    def _sending(self) -> list[int]:
        return sorted(found.start() for sign in self._signs for found in sign.finditer(self._text))

    @cached_property
    def _urls(self) -> list[int]:
        signs = _SIGNS_OF_URLS + (_RUBY_SIGN,) * (self.family == "ruby")
        return sorted(found.start() for sign in signs for found in sign.finditer(self._text))

    def calling(self, senders: Set[str], unread: Sequence[Unread]) -> Iterator[Unread]:
        """Yield the functions that call one of the file's own senders. From now on, those calls may send."""
        self._own_senders = senders
        for each in unread if senders else ():
            if not senders.isdisjoint(re.findall(r"(\w+)\(", self._text[slice(*self._span(each[0]))])):
                yield each

    def is_irrelevant(self, call: Invocation) -> bool:
        """Return whether a call is an assertion that has no URL to fetch, as most of a test's calls are."""
        if not call.name.startswith("assert") or call.name in self._own_senders:
            return False
        return not any(map(_is_spelt_url, call.arguments.items[:2]))

    def gives_response(self, call: Invocation) -> bool:
        return call.name in MADE_CLIENT.calls and bool(call.arguments.items) and self._is_to_client(call)

    def may_send(self, call: Invocation) -> bool:
        if call.name in self._own_senders or self._is_to_client(call) or may_hold_url(call.arguments):
            return True
        has_word = any(isinstance(each, str) and each != UNKNOWN_PART for each in call.arguments.items[:2])
        return (self._is_front_end and (has_word or _is_on_object(call))) or (has_word and _is_on_own(call))

    def reduced(self, key: str, function: Definition) -> Definition | None:
        """Return what callers may need of a function. The less that is, the fewer edits concern other files."""
        calls = tuple(dict.fromkeys(each for each in function.calls if self._is_passed_on(each)))
        is_url = URL_NAME.search(key.rpartition(".")[2]) or _is_text(function.result) or _makes_client(function.result)
        result = function.result if is_url else UNKNOWN_PART
        is_needed = calls or result != UNKNOWN_PART or (key.endswith(terms.CONSTRUCTOR) and function.parameters)
        return function._replace(result=result, calls=calls) if is_needed else None

    def _is_passed_on(self, call: Invocation) -> bool:
        if self._is_front_end and _is_on_own(call):
            return True
        depends = any(isinstance(each, terms.Parameter | terms.Own) for each in within(call.arguments))
        return depends and (self._is_to_client(call) or may_hold_url(call.arguments))

    def _is_to_client(self, call: Invocation) -> bool:
        rows = clients_for(call, self.family, is_test=self._is_test)
        return any(each.needs < Needs.ROOT for each, _ in rows)

    def _span(self, function: nodes.Function) -> tuple[int, int]:
        last = len(self._starts) - 1
        return self._starts[min(function.line - 1, last)], self._starts[min(function.end_line, last)]


def _holds_any(offsets: Sequence[int], start: int, end: int) -> bool:
    return bisect.bisect(offsets, start) < bisect.bisect(offsets, end)


def _is_spelt_url(term: terms.Term) -> bool:
    while isinstance(term, terms.Joined) and term.parts:
        term = term.parts[0]
    return isinstance(term, str) and term.startswith(("/", terms.NAME_START))


def _is_on_own(call: Invocation) -> bool:
    return isinstance(call.callee, terms.Field) and isinstance(call.callee.owner, terms.Own)


def _is_on_object(call: Invocation) -> bool:
    """Return whether the receiver may be a service whose class gives its inherited methods their URL."""
    owner = call.callee.owner if isinstance(call.callee, terms.Field) else None
    return isinstance(owner, terms.Own | terms.Reference | terms.Parameter) or (
        isinstance(owner, terms.Field) and isinstance(owner.owner, terms.Own)
    )


def _is_text(result: terms.Term) -> bool:
    if isinstance(result, str):
        return len(result) < _LONGEST_KEPT_TEXT
    is_markup = isinstance(result, Invocation) and bool(result.arguments.pairs) and not result.receiver_name
    return not is_markup and any(
        isinstance(each, str) and ("/" in each or terms.NAME_START in each) for each in within(result)
    )


def _makes_client(result: terms.Term) -> bool:
    return isinstance(result, Invocation) and bool(FACTORIES.fullmatch(f"{result.receiver_name}.{result.name}"))
