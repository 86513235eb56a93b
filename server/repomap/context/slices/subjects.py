"""What a slice of context is about: a file, a module, or the definitions that a task leads to."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repomap.context.documents import innermost
from repomap.context.importance import Importance, source_files
from repomap.context.purpose import purpose_of
from repomap.context.requirements import Requirement, citations, cited_in, key_of
from repomap.context.signatures import FRAMES
from repomap.context.targets import code_within
from repomap.context.wording import clipped, one_line
from repomap.graph.wording import counted
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol
from repomap.languages.visibility import is_local
from repomap.languages.workspace import folder_of, folders_above, is_within
from repomap.search.results import Hit
from repomap.search.scope import Scope
from repomap.search.where import search

_TITLE_CHARS = 120
_TASK_HITS = 8
_TASK_FILES = 5
# How a task begins says what to do, not where; and its words, such as "add" and "support", are in any code.
_REQUEST = re.compile(
    r"^\s*(?:(?:please|i|we|want|need|to|add|implement|fix|make|change|refactor|improve|support|for|a|an|the|new|bug)"
    r"(?:\s+|$))+",
    re.IGNORECASE,
)


class Lead(NamedTuple):
    path: str
    line: int
    symbol: Symbol | None


@dataclass(frozen=True)
class Subject:
    heading: Sequence[str]
    files: Mapping[str, Sequence[Symbol] | None]  # best first, each with the definitions meant; None for all
    folder: str | None = None  # if it is a module
    leads: Sequence[Lead] = ()  # of a task, best first
    hits: Sequence[Hit] = ()
    rules: Sequence[Requirement] = ()  # that it names itself


def of_file(snapshot: Snapshot, path: str) -> Subject:
    purpose = purpose_of(snapshot, path)
    title = f"# {_end_of(path)} ({counted(snapshot.files[path].lines, 'line')})"
    return Subject([title, *filter(None, [purpose]), _module_line(snapshot, path)], {path: None})


def of_module(snapshot: Snapshot, folder: str) -> Subject:
    paths = code_within(snapshot, folder)
    importance = Importance(snapshot, () if paths[0] in source_files(snapshot) else paths)

    def prominence(path: str) -> float:
        """Return a file's rank, raised by how much the rest of the project uses it: that is the way into a module."""
        outside = (use for use in importance.usages[path] if not is_within(use.user, folder))
        return importance.ranks[path] + sum(importance.ranks[use.user] * len(use.symbols) ** 0.5 for use in outside)

    title = f"# {_end_of(folder)}/ ({counted(len(paths), 'file')})"
    files = dict.fromkeys(sorted(paths, key=lambda path: -prominence(path)))
    return Subject([title, *filter(None, [purpose_of(snapshot, folder)])], files, folder)


def of_task(snapshot: Snapshot, task: str) -> Subject | None:
    rules = cited_in(snapshot, task)
    places = [(c.path, c.line) for rule in rules for c in citations(snapshot).get(key_of(rule.id), ())]
    places = [place for place in places if place[0] in source_files(snapshot)]
    findings = search(snapshot, None, _REQUEST.sub("", task) or task, 3 * _TASK_HITS, Scope(), is_task=True)
    hits = [] if findings.absence else list(findings.hits)
    hits = ([hit for hit in hits if hit.path in source_files(snapshot)] or hits)[:_TASK_HITS]
    places += [(hit.path, hit.location.line) for hit in hits]
    files: dict[str, list[Symbol]] = {}
    leads = []
    for path, line in places:
        if path in files or len(files) < _TASK_FILES:
            symbols = snapshot.symbols(path)
            symbol = innermost([s for s in symbols if s.kind not in FRAMES and not is_local(s, symbols)], line)
            files.setdefault(path, []).extend(filter(None, [symbol]))
            leads.append(Lead(path, line, symbol))
    if not files and not rules:
        return None
    heading = [f"# Task: {clipped(task, _TITLE_CHARS)}", *(_module_line(snapshot, path) for path in list(files)[:1])]
    return Subject(heading, files, None, leads, [hit for hit in hits if hit.path in files], rules)


def _module_line(snapshot: Snapshot, path: str) -> str:
    """Return the file's folder, and the nearest folder that says what it is for."""
    own = folder_of(path)
    for folder in folders_above(path):
        if purpose := purpose_of(snapshot, folder):
            within = "" if folder == own else f", in {f'{_end_of(folder)}/' if folder else 'the project'}"
            return f"Module {_end_of(own)}/{within}: {purpose}"
    return f"Module {_end_of(own)}/"


def _end_of(path: str) -> str:
    return one_line(path if len(path) <= _TITLE_CHARS else f"...{path[-_TITLE_CHARS:]}") or "."
