"""What lacks a current description, in the order to write them: behaviour before plumbing."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from repomap.base.cancellation import check_cancelled
from repomap.context.entry_points import product_starts
from repomap.context.importance import source_files
from repomap.descriptions.placing import Placer
from repomap.descriptions.rows import TOP_FOLDER, Row, fits_a_column
from repomap.descriptions.subjects import Subject, folder_subjects, subject_of
from repomap.frameworks.stock import is_stock
from repomap.index.snapshot import Snapshot, per_file
from repomap.index.terms import parts
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS, Symbol
from repomap.languages.workspace import folder_of, folders_above
from repomap.search.scope import Scope

LONGEST_SUBJECT = 400  # lines. Of a longer function, the inner functions are described too

_FEWEST_LINES = 2
_FEWEST_LINES_OF_DATA = 8  # of a type without its methods, or a file without its definitions
_DEFINITIONS_PER_FOLDER = 9  # folders take a tenth of the budget
_HANDLER_LIFT = 1.0
_DECISION = re.compile(r"\b(?:if|elif|elsif|unless|when|case|match|switch|raise|throw)\b(?! err != nil)")
_MESSAGE = re.compile(r"""["'`][^"'`\n]{0,80}?\b[A-Za-z]+ [a-z]+ [a-z]+""")
_IMPORT = re.compile(r"\s*(?:import|from|use|using|require|package|#include|//|/?\*|#)|.*\brequire\(|\W*\S*\W*$")
_PLUMBING_NAME = re.compile(r"(?:new|init|constructor|main|to|as|fmt|repr|str|string|eq|equals|hash|clone|default)\b")
_PLUMBING_PATH = re.compile(
    r"(?i)(?:^|/)(?:\.[^/]+|scripts?|tools?|build|mocks?|types?|dtos?)/|\.d\.ts$|\.config\.\w+$|(?:^|/)setup\.py$"
)


def undescribed(snapshot: Snapshot, rows: Sequence[Row], scope: Scope) -> list[Subject]:
    """Return what has a stale description, and then what has none."""
    placer = Placer(snapshot, rows)
    placed = [each for row in sorted(rows) if (each := placer.place(row))]
    described = {each.subject.key for each in placed}
    paths = [
        path
        for path in {*source_files(snapshot), *(file.path for file in snapshot.files.values() if file.role == "code")}
        if path in scope and fits_a_column(path) and not is_stock(path, snapshot.text)
    ]
    folders = _folders(snapshot, paths, is_whole=scope.paths is None)
    stale = {each.subject.key: each.subject for each in placed if each.is_stale}
    wanted = [each for each in stale.values() if each.path in scope or each in folders]
    queues = (_definitions(snapshot, paths), 1), (folders, _DEFINITIONS_PER_FOLDER)
    paced = [[(at * pace, each) for at, each in enumerate(queue)] for queue, pace in queues]
    return wanted + [each for _, each in heapq.merge(*paced, key=lambda pair: pair[0]) if each.key not in described]


def _definitions(snapshot: Snapshot, paths: Sequence[str]) -> list[Subject]:
    scored = []
    for path in paths:
        check_cancelled()
        handlers = {start.handler.symbol for start in product_starts(snapshot).get(path, ())}
        scored += [(score + _HANDLER_LIFT * (each.symbol in handlers), each) for score, each in _scored(snapshot, path)]
    return [subject for _, subject in sorted(scored, key=lambda pair: (-pair[0], pair[1].key))]


@per_file
def _scored(snapshot: Snapshot, path: str) -> list[tuple[float, Subject]]:
    """Return a file's subjects, each with how much behaviour it shows: decisions, and messages for people."""
    scored, text = [], snapshot.lines(path)
    for symbol in (None, *_worth_describing(snapshot, path)):
        subject = subject_of(snapshot, path, symbol)
        lines = [text[number - 1] for number in subject.lines]
        lines = lines if symbol else [line for line in lines if not _IMPORT.match(line[:200])]
        is_callable = symbol is not None and symbol.kind in CALLABLE_KINDS
        if len(lines) >= (_FEWEST_LINES if is_callable else _FEWEST_LINES_OF_DATA):
            code = "\n".join(lines)
            signs = (len(lines), len(_DECISION.findall(code)), len(_MESSAGE.findall(code)))
            is_plumbing = symbol and _PLUMBING_NAME.match(" ".join(parts(symbol.name)))
            penalty = 1.5 * (not is_callable) + bool(is_plumbing) + 3 * bool(_PLUMBING_PATH.search(path))
            scored.append((sum(math.log1p(min(count, 30)) for count in signs) - penalty, subject))
    return scored


def _worth_describing(snapshot: Snapshot, path: str) -> Iterator[Symbol]:
    symbols = snapshot.symbols(path)
    covered: set[int] = set()  # by a function around them, or as parts of a test
    for at, symbol in enumerate(symbols):
        is_whole = symbol.kind in CALLABLE_KINDS and symbol.end_line - symbol.start_line < LONGEST_SUBJECT
        if symbol.parent in covered or symbol.test in ("case", "support"):
            covered.add(at)
        elif symbol.kind in CALLABLE_KINDS | TYPE_KINDS and symbol.end_line > symbol.name_line:
            covered.update([at] * is_whole)
            yield symbol


def _folders(snapshot: Snapshot, paths: Sequence[str], *, is_whole: bool) -> list[Subject]:
    """Return the folders of these files, largest first, less those that only hold one other folder or one file."""
    sizes = Counter(folder for path in paths for folder in folders_above(path) if folder)
    entries = Counter(map(folder_of, [*paths, *sizes]))
    names = [f"{folder}/" for folder in sorted(sizes, key=lambda each: (-sizes[each], each)) if entries[folder] > 1]
    return [folder_subjects(snapshot)[name] for name in [TOP_FOLDER] * (is_whole and bool(paths)) + names]
