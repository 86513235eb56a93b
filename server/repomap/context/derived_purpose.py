"""What a module is for, judged by what its code does. It serves where no documentation says so."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from repomap.context.entry_points import path_prefixes, starts_by_file
from repomap.frameworks.queries import queries_in
from repomap.frameworks.stock import is_stock, is_ui_kit
from repomap.index.snapshot import Snapshot
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, Symbol
from repomap.languages.workspace import folder_of, name_of
from repomap.resolve.current import graph_of, routes_by_node

_MOST_NAMES = 5
_MOST_READ = 200  # files of one module
_COMPONENT_FILES = (".tsx", ".jsx", ".vue", ".svelte", ".razor")
_FRONT_FILE = re.compile(r"__\w+__|index|mod|lib|main|page|route|layout|\+.*|\[.*|_.*")
_TOOL_SETTINGS = re.compile(r"(\w+)\b.*\.config\.[cm]?[jt]s")
_STARTS = {"command": "commands", "job": "jobs", "task": "tasks"}


def derived_purpose(snapshot: Snapshot, module: str, paths: Sequence[str]) -> str:
    """Return a sentence on a file or folder, given its source files. It is "" only if there are none."""
    largest = sorted(paths, key=lambda path: (-snapshot.files[path].lines.bit_length(), path))[:_MOST_READ]
    clauses = list(_clauses(snapshot, module, largest))[:2] if paths else []
    text = "; ".join(clauses)
    return f"{text[:1].upper()}{text[1:]}." if text else ""


def _clauses(snapshot: Snapshot, module: str, paths: Sequence[str]) -> Iterator[str]:
    def is_much(count: int) -> bool:
        return 3 * count >= len(paths)

    read, parts = snapshot.text, _parts(snapshot, paths)
    if all(is_stock(path, read) for path in paths if snapshot.symbols(path)) and is_stock(paths[0], read):
        is_migration = "migrat" in paths[0]
        kind = "components of a UI kit" if is_ui_kit(paths[0], read) else f"generated or bundled code: {parts}"
        yield "database migrations" if is_migration else kind
        return
    if all(tools := [_TOOL_SETTINGS.fullmatch(name_of(path)) for path in paths]):
        yield f"settings for {_some(list(dict.fromkeys(tool[1] for tool in tools if tool)))}"
        return
    starts = [start for path in paths for start in starts_by_file(snapshot).get(path, ())]
    doings = []
    if routes := [start.route for start in starts if start.route]:
        doings.append(
            f"{'pages at' if all(route.is_page for route in routes) else 'serves'} {_some(path_prefixes(routes))}"
        )
    for kind, plural in _STARTS.items():
        if names := sorted({start.name for start in starts if start.kind == kind}):
            doings.append(f"the {plural if names[1:] else kind} {_some(names)}")
    if programs := [start.name.removeprefix(f"{module}/") for start in starts if start.kind == "main"]:
        doings.append("starts a program" if programs == [module] else f"starts in {_some(programs)}")
    if is_much(len({start.handler.path for start in starts})):
        yield from doings
        return
    owned, routes_at = graph_of(snapshot).owned_by(paths), routes_by_node(snapshot)
    sent = {path: [routes_at[edge.target][0] for edge in owned[path] if edge.kind == "request"] for path in paths}
    symbols = [symbol for path in paths for symbol in snapshot.symbols(path)]
    if 2 * sum(path.endswith(_COMPONENT_FILES) for path in paths) > len(paths):
        yield f"UI components: {parts}"
    elif is_much(sum(map(bool, sent.values()))):
        yield f"sends requests to {_some(path_prefixes([route for each in sent.values() for route in each]))}"
    elif 5 * sum(any(queries_in(snapshot.lines(path))) for path in paths) > 2 * len(paths):
        yield f"code that queries the database: {parts}"
    elif sum(each.kind in TYPE_KINDS for each in symbols) > sum(each.kind in CALLABLE_KINDS for each in symbols):
        yield f"data types: {parts}"
    elif len(paths) == 1 and parts == name_of(paths[0]):
        yield f"only top-level statements, in {parts}"
    else:
        yield f"{'defines' if len(paths) == 1 else 'code for'} {parts}"
    yield from doings


def _parts(snapshot: Snapshot, paths: Sequence[str]) -> str:
    """Return the names of a folder's largest parts, or of a lone file's largest definitions."""
    sizes: Counter[str] = Counter()
    if len(paths) == 1:
        symbols = snapshot.symbols(paths[0])
        sizes.update({each.name: each.end_line - each.start_line + 1 for each in symbols if _is_top(each, symbols)})
    else:
        shared = posixpath.commonpath(list(map(folder_of, paths)))
        for path in paths:
            part = path.removeprefix(f"{shared}/").partition("/")[0].partition(".")[0]
            sizes[part] += 0 if _FRONT_FILE.fullmatch(part) else snapshot.files[path].lines
    # By the order of magnitude, so that small edits leave the map as it is.
    names = sorted(+sizes, key=lambda name: (-sizes[name].bit_length(), name))
    return _some(names or [name_of(path) for path in paths])


def _is_top(symbol: Symbol, symbols: Sequence[Symbol]) -> bool:
    is_outermost = symbol.parent < 0 or symbols[symbol.parent].kind == "module"
    return is_outermost and symbol.kind not in ("module", "impl") and not symbol.name.startswith("_")


def _some(names: Sequence[str]) -> str:
    """Return the first few names in the order of the alphabet."""
    return ", ".join(sorted(names[:_MOST_NAMES])) + " and more" * (len(names) > _MOST_NAMES)
