"""Follow a name through imports and re-exports to the file that defines it."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from repomap.graph.file_graph import USE
from repomap.graph.names.definitions import Definition, outline_of
from repomap.graph.names.dialects import EXPLICIT_IMPORTS
from repomap.graph.names.scopes import WHOLE, Binding, scope_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import Reference

Step = tuple[str, str]  # a file, and the name there; WHOLE for the file itself

_DEFAULT_EXPORT = re.compile(
    r"(?:^export\s+default|^module\.exports\s*=|^export\s*=)\s*(?:(?:abstract|async|class|function)\b[\s*]*)*([\w$]+)"
    r"|\b([\w$]+)\s+as\s+default\b",
    re.MULTILINE,
)


def trail(snapshot: Snapshot, path: str, name: str, receiver: str = "") -> Sequence[Step]:
    """Where `name`, or `receiver.name`, is looked for when `path` uses it; nearest first.

    Dead ends are kept, so that the users of a definition can be found after it is gone.
    """
    return _trail(snapshot, path, name, receiver)


@per_snapshot
def _trail(snapshot: Snapshot, path: str, name: str, receiver: str) -> Sequence[Step]:
    return _through_receiver(snapshot, path, name, receiver) if receiver else _follow(snapshot, path, name)


def trail_of(snapshot: Snapshot, path: str, use: Reference) -> Sequence[Step]:
    if not use.in_import:
        return trail(snapshot, path, use.name, use.receiver)
    # In an import the name may be the target's, which the file knows by an alias.
    bindings = (binding for group in scope_of(snapshot, path).by_target.values() for binding in group)
    local = next((binding.local for binding in bindings if binding.original == use.name), use.name)
    return trail(snapshot, path, local)


def definitions_on(snapshot: Snapshot, steps: Sequence[Step]) -> list[Definition]:
    outlines = ((outline_of(snapshot, path), name) for path, name in steps)
    return [outline.definition(outline.importable[name]) for outline, name in outlines if name in outline.importable]


def default_export(snapshot: Snapshot, path: str) -> str:
    match = _DEFAULT_EXPORT.search(snapshot.text(path))
    return match[1] or match[2] if match else ""


def _follow(snapshot: Snapshot, start: str, name: str) -> list[Step]:
    steps = {(start, name): None}
    ahead = deque(steps)
    while ahead:
        path, name = ahead.popleft()
        for step in _next_steps(snapshot, path, name, is_inside=path == start):
            if step not in steps and step[0] in snapshot.files:
                steps[step] = None
                ahead.append(step)
    return list(steps)


def _next_steps(snapshot: Snapshot, path: str, name: str, *, is_inside: bool) -> Iterator[Step]:
    scope = scope_of(snapshot, path)
    if name == WHOLE:
        if scope.dialect == "javascript" and (exported := default_export(snapshot, path)):
            yield path, exported
    elif bindings := [each for each in scope.bound_to(name) if not _is_hidden(snapshot, path, each)]:
        yield from ((binding.link.target, binding.original) for binding in bindings)
    elif name == "default":
        yield path, default_export(snapshot, path)
    elif name not in outline_of(snapshot, path).importable:
        opened = (binding.link for binding in scope.bound_to(WHOLE))
        yield from ((link.target, name) for link in opened if is_inside or link.reexport or scope.dialect == "c")


def _is_hidden(snapshot: Snapshot, path: str, binding: Binding) -> bool:
    """By the file's own definition, or because the name is only a guess from the file's name."""
    is_guess = binding.original == WHOLE and scope_of(snapshot, path).dialect in ("c", "ruby", "bash", "php")
    return is_guess or binding.local in outline_of(snapshot, path).importable


def _through_receiver(snapshot: Snapshot, path: str, name: str, receiver: str) -> list[Step]:
    holders = trail(snapshot, path, receiver)
    modules = [file for file, original in holders if original == WHOLE]
    modules += [found.path for found in definitions_on(snapshot, holders) if found.symbol.kind == "module"]
    steps = [step for module in dict.fromkeys(modules) for step in trail(snapshot, module, name)]
    scope = scope_of(snapshot, path)
    if not steps and scope.dialect not in EXPLICIT_IMPORTS:  # a full path, such as crate::db::open, needs no import
        links = (binding.link for binding in scope.bound_to(name) if binding.link.target in snapshot.files)
        is_path = scope.dialect == "rust" and not receiver[:1].isupper()
        targets = [link.target for link in links if (is_path and link.kind == USE) or receiver in link.specifier]
        steps = [step for target in targets for step in trail(snapshot, target, name)]
    return steps
