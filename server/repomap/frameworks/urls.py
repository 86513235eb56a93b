"""Match requests against routes, whichever way their framework spells parameters."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from repomap.frameworks.model import ANY_METHOD, UNKNOWN_PART, Route

_MAX_URL_CHARS = 500
_PARAMETER = re.compile(
    r"\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]*>\??|\[\[?[^\[\]]*\]\]?|:[A-Za-z_]\w*(?:\([^()]*\))?[?*+]?|\*+\w*|"
    + UNKNOWN_PART
)
_STEP = re.compile(rf"(?:{_PARAMETER.pattern}|[^/])+")
_REST = re.compile(r"\*|[{\[]+(?:\*|\.\.\.)|<path:|.*(?:\.\.\.?[}>]|:path\}|\.[*+]\}|[*+]$)")
_OPTIONAL = re.compile(r"\[\[|.*\?\}?$|\{\w+=")
_NUMBER = re.compile(r"<int:|.*:\s*(?:int|long|\\\\?d\+|\[0-9\]\+)[}:?]|.*\(\\\\?d\+\)")
_UUID_TYPE = re.compile(r"<uuid:|.*:\s*(?:guid|uuid)\}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_OPTIONAL_GROUP = re.compile(r"\((?=[/.:*]|[^()]*/\))([^()]*)\)|\[(?=/)([^\[\]]*)\]|\{(?=/)([^{}]*)\}")
_ORIGIN = re.compile(r"(?:[a-z][a-z+]*:)?//[^/]*", re.IGNORECASE)
_FORMAT = re.compile(r"\.(?:json|xml|html|rss|atom|csv|txt|js)$")
_TAKES_ANY_WORD = re.compile(r":\w+|\{\w+\}|<(?:str:|slug:)?\w+>|<int:\w+>")
_MOST_VARIANTS = 511  # eight optional groups, with the steps on the way


class _Step(NamedTuple):
    """A part of a route's path between slashes."""

    pieces: tuple[str, ...]  # the fixed texts around its parameters; one alone if it has none
    is_number: bool = False
    is_optional: bool = False
    takes_rest: bool = False
    is_uuid: bool = False

    def weight(self, asked: str) -> float:
        if self.is_uuid:  # it takes anything, since people shorten IDs, but yields to a step that fits
            return 0.3 if _UUID.fullmatch(asked) else 0.05
        fixed = len(self.pieces) == 1 or 0.7 * any(self.pieces)
        return float(fixed) or (-0.2 if self.takes_rest else 0.3 if self.is_number else 0.2)

    def takes(self, asked: str) -> bool:
        if len(self.pieces) == 1:
            return asked == self.pieces[0]
        first, *middle, last = self.pieces
        if self.is_number and not any(self.pieces):
            return asked.isdigit() or asked == UNKNOWN_PART
        is_framed = asked.startswith(first) and asked.endswith(last) and len(asked) > len(first) + len(last)
        return is_framed and all(piece in asked for piece in middle)


class _Score(NamedTuple):
    """How well a route fits a request, the weightiest reason first."""

    is_exact: bool  # the whole path and the method fit, and it is no catch-all
    is_telling: bool  # its path has a fixed part
    is_whole: bool
    serves_method: bool
    weight: float
    names_method: bool
    same_trailing_slash: bool


class Match(NamedTuple):
    routes: list[Route]
    is_exact: bool  # the whole path and the method fit, and they are no catch-alls
    passed_over: list[Route]  # those that fit better, but come later in an application that runs the first


def steps_of_request(url: str) -> list[str]:
    """Return the parts of a URL's path, in lower case. A parameter in any spelling becomes UNKNOWN_PART."""
    url = url[:_MAX_URL_CHARS]
    path = url[origin.end() :] if (origin := _ORIGIN.match(url)) else url
    path = re.sub(r"(?<!\w)(?:" + _PARAMETER.pattern + ")", UNKNOWN_PART, path)
    return [unquote(step).lower() for step in re.split(r"[?#]", path)[0].split("/") if step not in ("", ".", "..")]


class RouteMatcher:
    def __init__(self, routes: Sequence[Route]) -> None:
        self.routes = routes

    def best(
        self, method: str, url: str, *, has_base: bool = False, is_lenient: bool = False, needs_fixed_step: bool = False
    ) -> list[Route]:
        """Return the routes that fit a request best; `method` may be "".

        With `has_base`, the URL may lack the start of the path. A lenient match lets the URL have a prefix that the
        code does not show, and as a last resort another method. `needs_fixed_step` rules out routes that take anything.
        """
        return self.match(
            method, url, has_base=has_base, is_lenient=is_lenient, needs_fixed_step=needs_fixed_step
        ).routes

    def match(self, method: str, url: str, *, has_base: bool, is_lenient: bool, needs_fixed_step: bool) -> Match:
        asked = steps_of_request(url)
        if not asked and has_base:
            return Match([], False, [])
        plain = [*asked[:-1], _FORMAT.sub("", asked[-1])] if asked else asked
        keys = {*asked, *plain, ""}
        candidates = sorted(entry for key in keys for entry in self._by_step.get(key, ()))
        ends_with_slash = re.split(r"[?#]", url)[0].endswith("/")
        scored = []
        for at, steps in candidates:
            route = self.routes[at]
            serves = (
                method in ("", route.method) or route.method == ANY_METHOD or (method, route.method) == ("HEAD", "GET")
            )
            is_telling = any(any(step.pieces) for step in steps) or not (asked or steps)
            is_wanted = (is_telling and asked) if needs_fixed_step else is_telling or route.is_resolved
            if not is_wanted or not (serves or is_lenient):
                continue
            fits = (_fit(steps, each, has_base, is_lenient) for each in ([asked] if plain == asked else [asked, plain]))
            if known := [fit for fit in fits if fit]:
                is_whole, weight = max(known)
                is_exact = is_whole and serves and (is_telling or not any(step.takes_rest for step in steps))
                same_slash = ends_with_slash == route.url.endswith("/")
                scored.append(
                    (_Score(is_exact, is_telling, is_whole, serves, weight, method == route.method, same_slash), at)
                )
        top = max((score for score, _ in scored), default=None)
        best = [self.routes[at] for at in dict.fromkeys(at for score, at in scored if score == top)]
        if not top or not top.is_exact or UNKNOWN_PART in asked:
            return Match(best, bool(top and top.is_exact), [])
        rivals = [self.routes[at] for score, at in scored if score.is_exact and score.same_trailing_slash]
        run = list(dict.fromkeys(_first_to_take(route, rivals, method) for route in best))
        return Match(run, True, [route for route in best if route not in run])

    @cached_property
    def _by_step(self) -> dict[str, list[tuple[int, tuple[_Step, ...]]]]:
        """Return each form of each route under its rarest fixed step, so that a request meets few of them."""
        forms = [(at, _steps(url)) for at, route in enumerate(self.routes) for url in _variants(route.url)]
        fixed = [[step.pieces[0] for step in steps if len(step.pieces) == 1] for _, steps in forms]
        counts = Counter(word for words in fixed for word in words)
        by_step = defaultdict(list)
        for form, words in zip(forms, fixed, strict=True):
            for key in {min(words, key=counts.__getitem__, default=""), *words[-1:]}:  # the last, for a missing start
                by_step[key].append(form)
        return by_step


def _first_to_take(route: Route, rivals: Sequence[Route], method: str) -> Route:
    """Return the route that its application runs in place of `route`, or else that one."""
    first = route
    for rival in rivals:
        if first.turn and rival.turn and rival.turn.is_sure and rival.turn.application == first.turn.application:
            is_plain = not _PARAMETER.search(_TAKES_ANY_WORD.sub("", rival.url)) and "(" not in rival.url
            serves = rival.method in (method or route.method, ANY_METHOD)
            is_alike = rival.url.count("/") == route.url.count("/") and rival.url != route.url
            if rival.turn.number < first.turn.number and is_plain and serves and is_alike:
                first = rival
    return first


def _variants(url: str) -> list[str]:
    """Return the path with and without each of its optional groups."""
    found = [url[:_MAX_URL_CHARS]]
    for variant in found:
        if len(found) < _MOST_VARIANTS and (group := _OPTIONAL_GROUP.search(variant)):
            before, after = variant[: group.start()], variant[group.end() :]
            found += [before + after, before + group[0][1:-1] + after]
    return [variant for variant in found if not _OPTIONAL_GROUP.search(variant)]


def _steps(url: str) -> tuple[_Step, ...]:
    steps = []
    for text in _STEP.findall(url.replace("{$}", "")):
        pieces = tuple(piece.lower() for piece in _PARAMETER.split(text))
        if len(pieces) == 1:
            steps.append(_Step(pieces))
        else:
            takes_rest = text == UNKNOWN_PART or (not any(pieces) and bool(_REST.match(text)))
            is_optional = takes_rest or bool(_OPTIONAL.match(text))
            steps.append(
                _Step(pieces, bool(_NUMBER.match(text)), is_optional, takes_rest, bool(_UUID_TYPE.match(text)))
            )
    return tuple(steps)


def _fit(steps: Sequence[_Step], asked: Sequence[str], has_base: bool, is_lenient: bool) -> tuple[bool, float] | None:
    """Return whether the whole of both paths match, and how closely. None if not even their ends do."""
    if (weight := _weight(steps, asked)) is not None:
        return True, weight
    ends = [(steps[skip:], asked) for skip in range(1, len(steps))] if has_base else []
    ends += [(steps, asked[skip:]) for skip in range(1, min(len(asked), 4))] if is_lenient else []
    weights = (_weight(*pair) for pair in ends if pair[0] and len(pair[0][0].pieces) == 1)
    return next(((False, weight) for weight in weights if weight is not None), None)


def _weight(steps: Sequence[_Step], asked: Sequence[str]) -> float | None:
    reached = {0: 0.0}  # for each number of asked steps that are used up, the best weight
    for step in steps:
        following = {at: weight - 0.05 for at, weight in reached.items()} if step.is_optional else {}
        for at, weight in reached.items():
            if at < len(asked) and step.takes(asked[at]):
                for end in range(at + 1, len(asked) + 1 if step.takes_rest else at + 2):
                    following[end] = max(weight + step.weight(asked[at]), following.get(end, -1e9))
        if not (reached := following):
            return None
    return reached.get(len(asked))
