"""The text of repo-map.md. It holds no line numbers, which would make it drift with every edit."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from repomap.context.documents import MAP_HEADER, documents, is_history, is_map
from repomap.context.entry_points import Start, path_prefixes, product_starts, starts_by_file
from repomap.context.importance import code_files
from repomap.context.modules import module_entries
from repomap.context.purpose import purpose_of
from repomap.context.related_tests import untested_ids
from repomap.context.requirements import requirements
from repomap.context.wording import clipped, first_sentence, one_line
from repomap.graph.diagram import Diagram, Module
from repomap.graph.diagram.drawing import draw
from repomap.graph.wording import counted
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages import DOCUMENT_LANGUAGES
from repomap.languages.workspace import folder_of, folders_above, join

_MOST_CYCLES = 6
_MOST_STEPS = 8  # of one cycle
_MOST_DOCUMENTS = 60
_MOST_RULES = 40
_MOST_ROUTE_ROWS = 12
_MOST_ENTRY_ROWS = 5  # of each other kind
_MOST_NAMES = 6
_TITLE_CHARS = 100
_TITLE_LINES = 2  # a heading further down that follows some text is no title
_STATED_TITLE = re.compile(r"---\n(?:[\w ].*\n){0,20}?title: *(.+)")
_FORMS = re.compile(r"(^|/)(issue|pull_request)_template", re.IGNORECASE)
_MANUAL = re.compile(r"(^|/)(docs?|documentation)/", re.IGNORECASE)
_MINOR = re.compile(r"(^|/)(\.[^/]*|_?examples?|samples?|contrib|i18n|translations?)$", re.IGNORECASE)
_RULE_CHARS = 140
_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=[\w#]+;)|(?<![^\W_])_|_(?![^\W_])")


@per_snapshot
def map_of(snapshot: Snapshot, output: str | None) -> str:
    """Return the map of the saved files. `output` is the workspace path where it will stand, if it has one."""
    with snapshot.saved_only(without=output) as saved:
        return _text_of(saved, output or "")


def _text_of(snapshot: Snapshot, output: str) -> str:
    writer = _Writer(snapshot, output)
    diagram = draw(snapshot, tests=False)
    blocks = [
        f"{MAP_HEADER}\n# Repository map",
        _escaped(purpose_of(snapshot, "")),
        *writer.diagram(diagram),
        *writer.modules(diagram.modules),
        *writer.entry_points(),
        *writer.cycles(diagram),
        *writer.documents(),
        *writer.rules(),
        *writer.coverage(diagram),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


class _Writer:
    def __init__(self, snapshot: Snapshot, output: str) -> None:
        self._snapshot = snapshot
        self._folder = folder_of(output)
        self._documents = [
            path
            for path, file in snapshot.files.items()
            if (path in documents(snapshot) or (file.language in DOCUMENT_LANGUAGES and is_history(path)))
            and not (_FORMS.search(path) or is_map(snapshot, path))
        ]

    def diagram(self, diagram: Diagram) -> Iterator[str]:
        yield "## Dependencies"
        if diagram.modules:
            yield "An arrow points at what is imported, and counts pairs of files. Tests are not drawn."
            yield f"```mermaid\n{diagram.mermaid.rstrip()}\n```"
        yield _escaped(diagram.notice)

    def modules(self, modules: Sequence[Module]) -> Iterator[str]:
        rows = []
        for entry in module_entries(self._snapshot, modules):
            suffix = "" if entry.path in self._snapshot.files else "/"
            name = self._link(entry.path, entry.path + suffix if entry.path else "./")
            names = ", ".join(self._link(path, name) for name, path in entry.names)
            rows.append((name, f"{entry.files:,}", _escaped(entry.purpose), names))
        if rows:
            yield "## Modules"
            yield _table(("Module", "Files", "Purpose", "Most used"), rows)

    def entry_points(self) -> Iterator[str]:
        rows = []
        for kind in ("main", "route", "page", "rpc", "command", "job", "task", "workflow"):
            groups = _grouped_starts(self._snapshot, kind)
            for place, starts in groups.items():
                routes = [start.route for start in starts if start.route]
                names = path_prefixes(routes) if routes[_MOST_NAMES:] else list(dict.fromkeys(s.name for s in starts))
                text = ", ".join(_code(name) for name in names[:_MOST_NAMES] if name != place)
                link = self._link(place, place if place in self._snapshot.files else f"{place or '.'}/")
                rows.append((kind, link, f"{len(starts):,}", text + " and more" * (len(names) > _MOST_NAMES)))
        if rows:
            yield "## Entry points"
            yield _table(("Kind", "In", "Count", "Names"), rows)
            yield "`repomap entries` lists each with its handler, and `repomap trace` follows it."

    def cycles(self, diagram: Diagram) -> Iterator[str]:
        yield "## Cycles"
        items = []
        for cycle in sorted(diagram.cycles, key=lambda cycle: len(cycle.modules))[:_MOST_CYCLES]:
            shared = posixpath.commonpath([folder_of(path) for path in cycle.modules])
            names = [_code(path.removeprefix(f"{shared}/")) for path in cycle.modules[:_MOST_STEPS]]
            more = [f"{len(cycle.modules) - _MOST_STEPS:,} more"] if len(cycle.modules) > _MOST_STEPS else []
            items.append(f"- {' → '.join([*names, *more, names[0]])}")
            items += [
                f"  - {self._link(step.from_, step.from_.removeprefix(f'{shared}/'))} "
                f"imports {self._link(step.to, step.to.removeprefix(f'{shared}/'))}"
                for step in cycle.imports[:_MOST_STEPS]
            ]
        if any(path not in self._snapshot.files for cycle in diagram.cycles for path in cycle.modules):
            yield "Folders can form a cycle although no file or package inside them does."
        yield "\n".join(items) or "None between these modules at run time."
        if len(diagram.cycles) > _MOST_CYCLES:
            yield f"These are the {_MOST_CYCLES} shortest; `repomap diagram` lists more."

    def documents(self) -> Iterator[str]:
        rows = []
        for path, members in _folded(self._documents).items():
            if members == [path]:
                rows.append((self._link(path, path), _escaped(self._title(path))))
            else:
                rows.append((self._link(path, f"{path}/"), counted(len(members), "document")))
        if rows:
            yield "## Documents"
            yield _table(("Document", "Title"), rows)

    def rules(self) -> Iterator[str]:
        rules, untested = list(requirements(self._snapshot).values()), untested_ids(self._snapshot)
        rows = [
            (
                self._link(rule.document, rule.id) + (f" ({rule.status})" if rule.status else ""),
                _escaped(clipped(rule.text.replace("`", ""), _RULE_CHARS)),
                "no" if rule.id in untested else "yes",
            )
            for rule in rules[:_MOST_RULES]
        ]
        if rows:
            yield "## Decisions and requirements"
            yield _table(("ID", "Says", "Cited by a test"), rows)
        if len(rules) > _MOST_RULES:
            yield f"These are the first {_MOST_RULES} of {len(rules):,}."

    def coverage(self, diagram: Diagram) -> Iterator[str]:
        code = code_files(self._snapshot)
        tests, imports = sum(file.role == "test" for file in code), diagram.coverage
        yield "## Coverage"
        yield (
            f"Read from {counted(len(code), 'source file')} ({tests:,} in tests) and "
            f"{counted(len(self._documents), 'document')}. Of {counted(imports.total, 'import')}: "
            f"{imports.resolved:,} resolved here, {imports.external:,} external, {imports.unresolved:,} unresolved."
        )

    def _title(self, document: str) -> str:
        if is_history(document):
            return "Changes"  # its first heading would change with each release
        sections = self._snapshot.symbols(document)
        if stated := _STATED_TITLE.match(self._snapshot.text(document)):
            return clipped(stated[1].strip("\"' "), _TITLE_CHARS)
        opening = self._snapshot.files[document].doc
        if sections and (sections[0].name_line <= _TITLE_LINES or opening == sections[0].doc):
            return clipped(sections[0].name, _TITLE_CHARS)
        return "" if opening.startswith(("- ", "* ")) else first_sentence(opening, _TITLE_CHARS)

    def _link(self, path: str, text: str) -> str:
        target = posixpath.relpath(f"/{path}", f"/{self._folder}")
        return f"[{_code(text)}]({quote(target, errors='replace')})"


def _grouped_starts(snapshot: Snapshot, kind: str) -> dict[str, list[Start]]:
    """Return the entry points of one kind by file or, if that takes too many rows, by ever higher folders.

    A workflow stands for its jobs.
    """
    by_file = starts_by_file(snapshot) if kind in ("task", "workflow") else product_starts(snapshot)
    starts = [start for group in by_file.values() for start in group if start.kind == kind]
    groups: dict[str, list[Start]] = {}
    for depth in range(max((start.handler.path.count("/") + 1 for start in starts), default=0), -1, -1):
        groups = {}
        for start in starts:
            groups.setdefault("/".join(start.handler.path.split("/")[:depth]), []).append(start)
        if len(groups) <= (_MOST_ROUTE_ROWS if kind == "route" else _MOST_ENTRY_ROWS):
            break
    return groups


def _folded(paths: Sequence[str]) -> dict[str, list[str]]:
    """Return the documents by row. Folders start as one row each, and open while there is room, the manual first."""
    inside = defaultdict(list)
    for path in paths:
        for folder in folders_above(path):
            inside[folder].append(path)

    def opened(folder: str) -> dict[str, list[str]]:
        start = len(folder) + 1 if folder else 0
        rows = {join(folder, path[start:].partition("/")[0]) for path in inside[folder]}
        return {(inside[row][0] if len(inside.get(row, ())) == 1 else row): inside.get(row, [row]) for row in rows}

    def urgency(folder: str) -> tuple[int, str]:
        return folder.count("/") - 2 * bool(_MANUAL.search(f"{folder}/")), folder

    rows = opened("")
    tried: set[str] = set()
    while closed := [row for row in rows.keys() - tried if row in inside and not _MINOR.search(row)]:
        tried.add(folder := min(closed, key=urgency))
        if len(rows) + len(opened(folder)) <= _MOST_DOCUMENTS and not is_history(f"{folder}/"):
            del rows[folder]
            rows |= opened(folder)
    return dict(sorted(rows.items(), key=lambda row: ("/" in row[1][0], row[0].split("/"))))


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return a Markdown table, without the columns that are empty."""
    columns = [at for at in range(len(titles)) if any(row[at] for row in rows)]
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(f"| {' | '.join(line[at] for at in columns)} |" for line in lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def _code(text: str) -> str:
    return _escaped(text) if set(text) & set("`|\\") else f"`{one_line(text)}`"
