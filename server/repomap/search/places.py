"""Find the workspace's lines for the frames of a trace that came from another machine, or an older version."""

import itertools
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.base.cancellation import check_cancelled
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import Symbol
from repomap.languages.traces import Frame

_MOST_PLACES = 300
_MOST_ALIKE = 3
_SIMILAR_SOURCE = 70  # of 100


class CitedLine(NamedTuple):
    path: str
    line: int
    why: str
    strength: float = 1.0
    search_until: int = 0  # the last line of the function, if only that is known


def places_of(snapshot: Snapshot, frames: Sequence[Frame]) -> list[CitedLine]:
    """Return the place of each frame in the workspace, in order. Strength falls from the innermost outwards."""
    places: dict[tuple[str, int], CitedLine] = {}
    distinct = list(dict.fromkeys(frame._replace(rows=()) for frame in frames))
    for inner, frame in itertools.pairwise([None, *distinct]):
        assert frame is not None
        check_cancelled()
        if len(places) >= _MOST_PLACES:
            break
        for path in _files_of(snapshot, frame):
            line, until = _line_of(snapshot, path, frame, inner.function[-1] if inner and inner.function else "")
            if not frame.function or len(distinct) == 1:
                why = "the place named"
            else:
                why = f"frame {len(places) + 1} of the workspace" if places else "innermost frame in the workspace"
            if frame.line and line != frame.line:
                why += f"; the text says line {frame.line}"
            places.setdefault((path, line), CitedLine(path, line, why, 1 / (len(places) + 1), until))
    return list(places.values())


@per_snapshot
def paths_by_stem(snapshot: Snapshot) -> dict[str, list[str]]:
    """Return the files under each name, less its extension."""
    paths = defaultdict(list)
    for path in snapshot.files:
        paths[_stem(path.rpartition("/")[2])].append(path)
    return dict(paths)


def _files_of(snapshot: Snapshot, frame: Frame) -> list[str]:
    """Return the file of a frame; several if the text cannot tell them apart."""
    steps = [step for step in frame.path.split("/") if step not in ("", ".", "..")]
    paths = paths_by_stem(snapshot).get(_stem(steps[-1]), []) if steps else []
    if paths and frame.in_library:  # thousands of such frames may each meet hundreds of files called `index.js`
        defining = {path for name in frame.function[-1:] for path, _ in snapshot.symbols_named(name)}
        ending = "/".join(steps[-2:])
        paths = [path for path in paths if path in defining or path.endswith(ending)]
    fits = [(fit, path) for path in paths if (fit := _fit(snapshot, frame, steps, path))]
    best = max((fit for fit, _ in fits), default=None)
    return [path for fit, path in fits if fit == best][:_MOST_ALIKE] or list(_files_by_function(snapshot, frame))


def _fit(snapshot: Snapshot, frame: Frame, steps: list[str], path: str) -> tuple[int, ...] | None:
    """Return how well a file with the frame's stem fits it, or None if it is only a file of the same name."""
    own = path.split("/")
    shared = 1 + len(posixpath.commonprefix([own[-2::-1], steps[-2::-1]]))
    has_function = bool(_functions(snapshot, path, frame))
    has_source = bool(frame.source) and frame.source in snapshot.text(path)
    is_confirmed = has_function or has_source
    if frame.package:
        fits = frame.package in snapshot.text(path) and own[-1] == steps[-1]
    elif installed := frame.in_library:  # the workspace itself may be what was installed
        inside = installed.count("/") + 1
        fits = own[-1] == steps[-1] and (shared >= inside > 1 or (shared >= max(2, inside - 2) and has_function))
        fits = fits or (has_function and has_source)
    elif own[-1] != steps[-1]:  # compiled from it
        fits = has_function and snapshot.files[path].role == "code" and len(own[-1]) - len(steps[-1]) in (-1, 0, 1)
    else:
        fits = shared > 1 or len(steps) == 1 or is_confirmed or (len(own) == 1 and not frame.source)
    is_long_enough = frame.line <= snapshot.files[path].lines
    return (
        (own[-1] == steps[-1], shared, has_source, has_function, is_long_enough, shared == len(own)) if fits else None
    )


def _files_by_function(snapshot: Snapshot, frame: Frame) -> Iterator[str]:
    """Yield the files that define the frame's function, with its source or, if it names no file, its owners."""
    if not frame.function or frame.in_library or (frame.path and not frame.source):
        return
    *owners, name = frame.function
    named = [(path, symbol) for path, symbol in snapshot.symbols_named(name) if symbol.name == name]
    for path, symbol in named[: 10 * _MOST_ALIKE]:
        if frame.source:
            if any(line.strip() == frame.source for line in snapshot.lines(path)[symbol.start_line : symbol.end_line]):
                yield path
        elif len(named) == 1 if not owners else _is_within(snapshot, path, symbol, owners):
            yield path


def _is_within(snapshot: Snapshot, path: str, symbol: Symbol, owners: Sequence[str]) -> bool:
    """Return whether a definition has the owners that a frame gives. The first may be the name of the whole program."""
    is_owned = _is_owned(symbol, owners) or owners[-1] == _stem(path.rpartition("/")[2])
    return is_owned and all(owner in path or owner in snapshot.text(path) for owner in owners[1:] or owners)


def _line_of(snapshot: Snapshot, path: str, frame: Frame, callee: str) -> tuple[int, int]:
    """Return the frame's line today; and, if only its function is known, that function's last line."""
    lines = snapshot.lines(path)
    functions = _functions(snapshot, path, frame)
    inside = [number for symbol in functions for number in range(symbol.start_line, symbol.end_line + 1)]

    def nearest(numbers: Sequence[int]) -> int:
        return min(numbers, key=lambda number: abs(number - frame.line), default=0)

    if frame.source:
        same = [number for number, line in enumerate(lines, 1) if line.strip() == frame.source]
        if found := nearest(sorted(set(same) & set(inside))) or _most_similar(lines, inside, frame) or nearest(same):
            return found, 0
    is_in_place = frame.line in inside and not frame.source
    if not functions:
        return (frame.line, 0) if 0 < frame.line <= len(lines) else (1, len(lines))
    calls = [number for number in inside if callee and f"{callee}(" in lines[number - 1]]
    calls = [number for number in calls if all(number != symbol.name_line for symbol in functions)]
    if is_in_place and (not calls or abs(nearest(calls) - frame.line) <= 3):  # a call can span lines
        return frame.line, 0
    if calls:
        return nearest(calls), 0
    symbol = min(functions, key=lambda symbol: abs(symbol.start_line - frame.line))
    return (frame.line if frame.line in inside else symbol.name_line), symbol.end_line


def _functions(snapshot: Snapshot, path: str, frame: Frame) -> list[Symbol]:
    """Return the file's definitions of the frame's function; only those of the right owner, if there are any."""
    if not frame.function:
        return []
    *owners, name = frame.function
    named = [symbol for symbol in snapshot.symbols(path) if symbol.name == name]
    return [symbol for symbol in named if _is_owned(symbol, owners)] or named


def _is_owned(symbol: Symbol, owners: Sequence[str]) -> bool:
    return bool(owners) and owners[-1] in symbol.qualified_name.split(".")[:-1]


def _most_similar(lines: Sequence[str], numbers: Sequence[int], frame: Frame) -> int:
    """Return the line that the quoted source has probably been edited into, or 0."""
    from rapidfuzz import fuzz  # only a line that has changed needs it

    scored = ((fuzz.ratio(frame.source, lines[n - 1].strip()), -abs(n - frame.line), n) for n in numbers)
    score, _, number = max(scored, default=(0, 0, 0))
    return number if score >= _SIMILAR_SOURCE else 0


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name
