"""The requests that a file's calls send, directly or through the project's own wrappers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.clients import terms
from repomap.frameworks.clients.following import OPEN_PART, Bound, Callee, Follower, Frame, MadeClient, Named, Sources
from repomap.frameworks.clients.table import CALLED_CLIENT, MADE_CLIENT, URL_KEYWORDS, Client, Needs, clients_for
from repomap.frameworks.clients.terms import NAME_END, NAME_START, CallAt, Invocation, Term
from repomap.frameworks.model import METHODS, UNKNOWN_PART

_DEEPEST_WRAPPER = 6
_METHOD = re.compile(rf"(?i)(?:method)?({'|'.join(METHODS)})")
_ROOTED = re.compile(rf"[{UNKNOWN_PART}{OPEN_PART}]*(?:/|{NAME_START}|https?://)")
_NO_TEXT = f"/{UNKNOWN_PART}{OPEN_PART}{NAME_START}{NAME_END}"
_ROUTER = re.compile(r"(?i)[reg]|\w*(?:router|mux|group)")
_REGISTERS = re.compile(rf"{'|'.join(METHODS)}|Any|Handle|HandleFunc|add_url_rule|add_route|add_api_route")


class Sent(NamedTuple):
    method: str  # "" if it is not known
    url: str
    client: Client

    @property
    def is_blank(self) -> bool:
        """Whether nothing is known of the URL."""
        return self.url != "/" and not self.url.partition("?")[0].strip(_NO_TEXT)

    @property
    def is_callers(self) -> bool:
        """Whether the whole URL is up to the caller, as in a wrapper."""
        return self.is_blank and OPEN_PART in self.url

    @property
    def looks_like_url(self) -> bool:
        needs = self.client.needs
        if needs == Needs.ROOT:
            return bool(_ROOTED.match(self.url)) and not self.is_blank
        has_slash = "/" in self.url or NAME_START in self.url
        return needs == Needs.NOTHING or (not self.is_blank and (has_slash or needs == Needs.WORD))


class Sender:
    """For one file."""

    def __init__(self, sources: Sources, path: str) -> None:
        self._sources, self._path, self._is_test = sources, path, sources.is_test(path)
        self._follower = Follower(sources)
        self._for_any_caller: dict[Named, list[Sent]] = {}
        self._nesting = 0

    def sent_at(self, site: CallAt) -> list[Sent]:
        """Return the requests whose URL or method this call has a part in. The others are its callee's own."""
        self._follower.start_over()
        return list(dict.fromkeys(self._sent(site.call, self._follower.frame_in(self._path, site.holder), 0)))

    def declared_at(self, site: CallAt) -> list[str]:
        """Return the paths for which a call registers a handler, as a test's own router or a mock does."""
        call, items = site.call, site.call.arguments.items
        if len(items) < 2 or not (call.name.lower() in MADE_CLIENT.calls or _REGISTERS.fullmatch(call.name)):
            return []
        takes_function = isinstance(items[-1], terms.Routine) and call.receiver_name not in ("$", "jQuery")
        is_on_router = _ROUTER.fullmatch(call.receiver_name) and not isinstance(items[-1], str | terms.Listing)
        if not (takes_function or is_on_router or _REGISTERS.fullmatch(call.name)):
            return []
        self._follower.start_over()
        urls = self._follower.texts(items[0], self._follower.frame_in(self._path, site.holder))
        return [each.rpartition(" ")[2] for each in urls]

    def _sent(self, call: Invocation, frame: Frame, depth: int) -> list[Sent]:
        if depth > _DEEPEST_WRAPPER or self._follower.steps_left <= 0:
            return []
        self._follower.steps_left -= 1
        wrapped, is_wrapper = [], False
        for callee in self._follower.callees(call, frame):
            if not (own := self._own_requests(callee)):
                continue
            is_under_test = self._is_test and not self._sources.is_test(callee.place.path)
            if is_under_test and self._sources.family(callee.place.path) == "javascript":
                return []  # a front end's unit tests run it without the server
            is_wrapper, settled = True, {_settled(each) for each in own if not each.is_callers}
            inner = self._follower.frame_of(callee, Bound(call.arguments, frame))
            found = (sent for each in callee.definition.calls for sent in self._sent(each, inner, depth + 1))
            passes_url = not is_under_test and (depth or terms.may_hold_url(call.arguments))
            found = (each for each in found if passes_url or not each.is_blank)
            wrapped += [each for each in found if depth or _settled(each) not in settled]
        verb = MADE_CLIENT.calls.get(call.name.lower(), "")
        wrapped = [each._replace(method=verb) if verb and each.client.has_options else each for each in wrapped]
        if is_wrapper and not (wrapped and all(each.is_blank for each in wrapped)):
            return wrapped
        direct = self._by_client(call, frame)
        return direct if any(not each.is_blank for each in direct) else wrapped or direct

    def _own_requests(self, callee: Callee) -> list[Sent]:
        """Return what a function sends, whoever calls it."""
        place, calls = callee.place, callee.definition.calls
        if calls and place not in self._for_any_caller and self._nesting < _DEEPEST_WRAPPER:
            self._for_any_caller[place] = []  # for a function that calls itself
            frame = self._follower.frame_in(place.path, callee.definition.holder)
            self._nesting += 1
            self._for_any_caller[place] = [sent for each in calls for sent in self._sent(each, frame, 1)]
            self._nesting -= 1
        return self._for_any_caller.get(place, [])

    def _by_client(self, call: Invocation, frame: Frame) -> list[Sent]:
        family, is_test = self._sources.family(frame.path), self._sources.is_test(frame.path)
        rows, bases = list(clients_for(call, family, is_test=is_test)), [""]
        owner = call.callee.owner if isinstance(call.callee, terms.Field) else call.callee
        may_be_made = call.name in (*MADE_CLIENT.calls, "request") or (owner is call.callee and family == "javascript")
        owners = self._follower.values(owner, frame) if may_be_made else []
        if made := next((each for each in owners if isinstance(each, MadeClient)), None):
            plain = MADE_CLIENT if call.name in MADE_CLIENT.calls else CALLED_CLIENT
            rows, bases = [(plain, plain.calls.get(call.name, "GET"))], made.bases
        found: list[Sent] = []
        for client, default in rows:
            urls = [_below(base, url) for url in self._urls(call, frame, client) for base in bases]
            methods = self._methods(call, frame, client, default)
            sent = [Sent(method, client.shape.format(url), client) for method in methods for url in urls]
            is_attribute = isinstance(client.url_at, str)
            if not is_attribute and (telling := [each for each in sent if each.looks_like_url]):
                return telling
            found += sent if is_attribute or not found else ()
        return found

    def _urls(self, call: Invocation, frame: Frame, client: Client) -> Iterator[str]:
        items, keywords = call.arguments.items, dict(call.arguments.pairs)
        if isinstance(client.url_at, int) and client.url_at < len(items):
            term = items[client.url_at]
        elif keys := [
            each for each in ((client.url_at,) if isinstance(client.url_at, str) else URL_KEYWORDS) if each in keywords
        ]:
            term = keywords[keys[0]]
        else:
            return
        for value in self._follower.values(term, frame):
            for each in self._follower.option(value, *URL_KEYWORDS) or [value]:
                yield each if isinstance(each, str) else UNKNOWN_PART

    def _methods(self, call: Invocation, frame: Frame, client: Client, default: str) -> list[str]:
        """Return the methods that a call may send. None at all if the row's argument for it is something else."""
        items = call.arguments.items
        if client.method_at is not None:
            term = (
                items[client.method_at] if client.method_at < len(items) else dict(call.arguments.pairs).get("method")
            )
            return self._spelt(term, frame)
        if not default:
            return [_verb_in_chain(call)]
        if not client.has_options:
            return [default]
        given = call.arguments
        if items and isinstance(items[0], Invocation) and items[0].name == "Request":
            given = items[0].arguments
        named = self._follower.option(Bound(given, frame), "method", "type")
        if methods := [_method_in(each) for each in named if isinstance(each, str)]:
            return list(dict.fromkeys(methods))
        is_opaque = isinstance(client.url_at, int) and any(
            each in (UNKNOWN_PART, OPEN_PART)
            for options in given.items[1:2]
            for each in self._follower.values(options, frame)
        )
        return ["" if is_opaque else default]

    def _spelt(self, term: Term, frame: Frame) -> list[str]:
        while isinstance(term, terms.Parameter) and frame.arguments and term.name in frame.arguments:
            term, frame = frame.arguments[term.name]
        if isinstance(term, terms.Field | terms.Reference) and (method := _method_in(term.name)):
            return [method]  # a library's constant, as in `HttpMethod.POST`
        texts = self._follower.texts(term, frame)
        return [_method_in(each) for each in texts if each in (UNKNOWN_PART, OPEN_PART) or _method_in(each)]


def _below(base: str, url: str) -> str:
    return f"{base}/{url}" if base and "://" not in url else url


def _method_in(text: str) -> str:
    return found[1].upper() if (found := _METHOD.fullmatch(text)) else ""


def _verb_in_chain(call: Invocation) -> str:
    """Return the method of a builder, as in `client.post().uri(…)`."""
    named = (each.name for each in terms.within(call.callee) if isinstance(each, terms.Field))
    return next(filter(None, map(_method_in, named)), "")


def _settled(sent: Sent) -> tuple[str, str]:
    return sent.method, sent.url.replace(OPEN_PART, UNKNOWN_PART).partition("?")[0]
