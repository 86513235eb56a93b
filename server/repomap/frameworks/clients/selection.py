"""Which files, functions and calls may have to do with a request. Most code has not, and is passed over unread."""

import bisect
import re
from collections.abc import Iterator, Sequence, Set
from typing import TypeVar

from repomap.frameworks.clients import terms
from repomap.frameworks.clients.table import FACTORIES, Needs, clients_for
from repomap.frameworks.clients.terms import URL_NAME, Definition, Invocation, may_hold_url, within
from repomap.frameworks.model import UNKNOWN_PART
from repomap.languages.neutral import nodes

Unread = TypeVar("Unread", bound=tuple[nodes.Function, str, str])

# Each starts with a fixed character or two, which makes the search several times faster than one alternation.
_SIGNS = tuple(
    map(
        re.compile,
        (
            r"""/(?:(?<=["'`}]/)[\w{$%#?"']|(?<=://)(?:localhost|127\.|[\w-]+[:/])|(?<=api/)|(?<=v\d/))""",
            r"r(?:everse(?:_lazy)?\(|oute\(|equests?\.(?:get|post|put|patch|delete|request)\b)",
            r"url(?:_for|open)\(",
            r"(?:lient|ttpx?)(?:\.|->|::)(?i:get|post|put|patch|delete|request|newreq)",
        ),
    )
)
_RUBY_SIGN = re.compile(r"_(?:path|url)\b")
_ENDPOINTS = re.compile(r"createApi|injectEndpoints")
_LONGEST_KEPT_TEXT = 300


class Selection:
    def __init__(self, family: str, text: str, starts: Sequence[int], *, is_test: bool) -> None:
        """`starts` holds the offset of each line."""
        self.family, self._text, self._starts, self._is_test = family, text, starts, is_test
        # A front end's wrappers have any name and take any word, so all of it is read.
        self._is_front_end = family == "javascript" and not is_test
        signs = () if self._is_front_end else (*_SIGNS, _RUBY_SIGN) if family == "ruby" else _SIGNS
        self._offsets = sorted(found.start() for sign in signs for found in sign.finditer(text))
        self._own_senders: Set[str] = frozenset()
        self.has_endpoints = self._is_front_end and bool(_ENDPOINTS.search(text))

    @property
    def is_worth_parsing(self) -> bool:
        return self._is_front_end or bool(self._offsets)

    def is_worth_reading(self, function: nodes.Function) -> bool:
        start, end = self._span(function)
        has_sign = bisect.bisect(self._offsets, start) < bisect.bisect(self._offsets, end)
        return self._is_front_end or has_sign or (bool(URL_NAME.search(function.name)) and "test" not in function.name)

    def calling(self, senders: Set[str], unread: Sequence[Unread]) -> Iterator[Unread]:
        """Yield the functions that call one of the file's own senders. From now on, those calls may send."""
        self._own_senders = senders
        for each in unread if senders else ():
            if not senders.isdisjoint(re.findall(r"(\w+)\(", self._text[slice(*self._span(each[0]))])):
                yield each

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
