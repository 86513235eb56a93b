"""Entry points in code: `main`, commands, background tasks and scheduled jobs."""

import bisect
import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks.dotted_names import definition_named
from repomap.frameworks.model import Defined, EntryKind, EntryPoint, Project, unnamed_symbol
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS
from repomap.languages.workspace import name_of


class _Mark(NamedTuple):
    """Text in a definition's header that makes it an entry point. Its first group, if any, is the name."""

    kind: EntryKind
    languages: str
    pattern: re.Pattern[str]


_NAME = r"""(?:\(\s*(?:name\s*[=:]\s*)?["']([^"'\n]+))?"""
_MARKS = (
    _Mark("command", "python", re.compile(rf"@[\w.]+\.command\b{_NAME}")),
    _Mark("task", "python", re.compile(rf"@(?:[\w.]+\.)?(?:shared_task|db_task|task|actor|job)\b{_NAME}")),
    _Mark("job", "python", re.compile(r"@(?:[\w.]+\.)?(?:(?:db_)?periodic_task|scheduled_job)\b")),
    _Mark("job", "java kotlin", re.compile(r"@(?:Scheduled|KafkaListener|RabbitListener|JmsListener)\b")),
    _Mark("job", "typescript", re.compile(r"@(?:Cron|Interval|Processor)\(")),
    _Mark("job", "ruby", re.compile(r"< (?:ApplicationJob|ActiveJob::Base)\b")),
    _Mark("job", "php", re.compile(r"implements ShouldQueue\b")),
    _Mark("job", "csharp", re.compile(r": BackgroundService\b")),
    _Mark("command", "php", re.compile(rf"#\[AsCommand{_NAME}")),
)
_SCRIPT = re.compile(r"""if __name__ == ["']__main__["']""")
_MANAGEMENT_COMMAND = re.compile(r"(?:^|/)management/commands/([a-z]\w*)\.py$")
_SCRIPT_TABLE = re.compile(
    r"^\[(?:project\.(?:gui-)?scripts|tool\.poetry\.scripts)\]\n((?:(?!\[).*\n?)*)", re.MULTILINE
)
_SCRIPT_LINE = re.compile(r"""^"?([\w.-]+)"?\s*=\s*["']([\w.]+:[\w.]+)""", re.MULTILINE)


def program_entries(project: Project) -> Iterator[EntryPoint]:
    for name in ("main", "Main"):
        for path, qualified_name, kind in project.definitions_named(name):
            if kind in CALLABLE_KINDS and project.files[path].role == "code":
                symbol = next(each for each in project.symbols(path) if each.qualified_name == qualified_name)
                if kind == "function" or "static" in symbol.signature:
                    yield EntryPoint("main", path, Defined(path, symbol))
    for path, file in project.files.items():
        if file.role == "code" and any(file.language in mark.languages.split() for mark in _MARKS):
            yield from _marked(project, path, project.text(path))
    for path in project.ending_with("pyproject.toml"):
        tables = _SCRIPT_TABLE.findall(project.text(path)) if project.files[path].role == "config" else []
        for name, target in _SCRIPT_LINE.findall("\n".join(tables)):
            if (found := definition_named(project, target, path)) and found[1]:
                yield EntryPoint("command", name, Defined(found[0], found[1]))


def _marked(project: Project, path: str, text: str) -> Iterator[EntryPoint]:
    language = project.files[path].language
    for mark in (each for each in _MARKS if language in each.languages.split()):
        line, offset = 1, 0
        for match in mark.pattern.finditer(text):
            line, offset = line + text.count("\n", offset, match.start()), match.start()
            symbols = project.symbols(path)
            at = bisect.bisect_right(symbols, line, key=lambda symbol: symbol.start_line) - 1
            if at >= 0 and line <= symbols[at].name_line and symbols[at].kind in CALLABLE_KINDS | TYPE_KINDS:
                yield EntryPoint(
                    mark.kind, next(iter(match.groups()), "") or symbols[at].name, Defined(path, symbols[at])
                )
    if language != "python":
        return
    if command := _MANAGEMENT_COMMAND.search(path):
        for symbol in [each for each in project.symbols(path) if each.qualified_name in ("Command", "Command.handle")][
            -1:
        ]:
            yield EntryPoint("command", command[1], Defined(path, symbol), "manage.py")
    guard = _SCRIPT.search(text)
    if (guard or name_of(path) == "__main__.py") and all(
        each.qualified_name != "main" for each in project.symbols(path)
    ):
        first, last = text.count("\n", 0, guard.start() if guard else 0) + 1, text.rstrip("\n").count("\n") + 1
        yield EntryPoint("main", path, Defined(path, unnamed_symbol("__main__", first, last)))
