"""Entry points in code: `main`, commands, background tasks, scheduled jobs and the handlers of contracts."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.frameworks.contracts import contract_handlers
from repomap.frameworks.dotted_names import definition_named
from repomap.frameworks.model import Defined, EntryKind, EntryPoint, Project, unnamed_symbol
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS
from repomap.languages.workspace import name_of, only_closest


class _Mark(NamedTuple):
    """Text in a definition's header that makes it an entry point. Its first group, if any, is the name."""

    kind: EntryKind
    languages: str
    pattern: re.Pattern[str]
    tool: str = ""


class _Declaration(NamedTuple):
    """A statement that names an entry point in its first group, and hands over a function in what follows."""

    kind: EntryKind
    languages: str
    pattern: re.Pattern[str]
    handler: re.Pattern[str] | None = None  # its group is the function's name, or the start of one written in place
    tool: str = ""


_NAME = r"""(?:\(\s*(?:(?:[^()"']{0,200}\s)?name\s*[=:]\s*)?["']([^"'\n]+))?"""
_MARKS = (
    _Mark("command", "python", re.compile(rf"@[\w.]+\.(?:command|group)\b{_NAME}")),
    _Mark("task", "python", re.compile(rf"@(?:[\w.]+\.)?(?:shared_task|db_task|task|actor|job)\b{_NAME}")),
    _Mark("job", "python", re.compile(r"@(?:[\w.]+\.)?(?:(?:db_)?periodic_task|scheduled_job)\b")),
    _Mark("job", "java kotlin", re.compile(r"@(?:Scheduled|KafkaListener|RabbitListener|JmsListener)\b")),
    _Mark("job", "typescript", re.compile(r"@(?:Cron|Interval|Processor)\(")),
    _Mark("job", "ruby", re.compile(r"< (?:ApplicationJob|ActiveJob::Base)\b")),
    _Mark("job", "kotlin java", re.compile(r"(?:implements|:) (?:CommandLineRunner|ApplicationRunner)\b")),
    _Mark("job", "php", re.compile(r"implements ShouldQueue\b")),
    _Mark("job", "csharp", re.compile(r": BackgroundService\b")),
    _Mark("command", "php", re.compile(rf"#\[AsCommand{_NAME}"), "console"),
)
_SCRIPTS = "javascript typescript"
_DECLARATIONS = (
    _Declaration(
        "command",
        "go",
        re.compile(r'(?:cobra|cli)\.Command\{[^{}]{0,300}?\b(?:Use|Name):\s*"([\w:-]+)'),
        re.compile(r"\b(?:RunE?|Action):\s*([\w.]+)"),
    ),
    _Declaration(
        "command",
        "python",
        re.compile(r"""\.add_parser\(\s*["']([\w:-]+)"""),
        re.compile(r"\.set_defaults\(\s*\w+=([\w.]+)"),
    ),
    _Declaration(
        "command", _SCRIPTS, re.compile(r"""\.command\(\s*["']([\w:-]+)"""), re.compile(r"\.action\(\s*([\w.]*)")
    ),
    _Declaration(
        "command",
        "php",
        re.compile(r"""\$(?:signature|defaultName)\s*=\s*["']([\w:-]+)"""),
        re.compile(r"function (handle|execute)\("),
        "console",
    ),
    _Declaration("command", "elixir", re.compile(r"defmodule Mix\.Tasks\.([\w.]+)"), re.compile(r"def (run)\("), "mix"),
    _Declaration("task", "ruby", re.compile(r"""(?m)^[ \t]*task[ (]:?["']?([\w:]*\w).*\bdo\b"""), None, "rake"),
    _Declaration("job", "ruby", re.compile(r"class ([\w:]+).*\n\s*include Sidekiq::"), re.compile(r"def (perform)\b")),
    _Declaration("job", "elixir", re.compile(r"defmodule ([\w.]+) do\s+use Oban\."), re.compile(r"def (perform)\(")),
    _Declaration(
        "job",
        _SCRIPTS,
        re.compile(r"""(?:cron\.schedule|scheduleJob|new CronJob|new Worker)\(\s*["']([^"'./\n][^"'.\n]*)["']"""),
        re.compile(r"\A\s*,\s*([\w.]*)"),
    ),
)
_IN_PLACE = ("", "func", "function", "async", "lambda")
_LANGUAGES = {language for each in (*_MARKS, *_DECLARATIONS) for language in each.languages.split()}
_SCRIPT = re.compile(r"""if __name__ == ["']__main__["']""")
_MANAGEMENT_COMMAND = re.compile(r"(?:^|/)management/commands/([a-z]\w*)\.py$")
_SCRIPT_TABLE = re.compile(
    r"^\[(?:project\.(?:gui-)?scripts|tool\.poetry\.scripts)\].*\n(?:(?!\[).*\n?)*"
    r"|(?:console|gui)_scripts\W(?:[^\n\]]*\n?(?:[ \t]+[^\n\]]*\n?)*)",
    re.MULTILINE,
)
_SCRIPT_LINE = re.compile(r"""([\w.-]+)"?[ \t]*=[ \t]*["']?([\w.]+:[\w.]+)""")
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")


def program_entries(project: Project, path: str) -> Iterator[EntryPoint]:
    """Yield the entry points that a file of code or a Python manifest declares."""
    file = project.files[path]
    for symbol in project.symbols(path) if file.role == "code" and file.language else ():
        is_static = symbol.name in ("main", "Main") and symbol.kind in CALLABLE_KINDS and "static" in symbol.signature
        if is_static or (symbol.kind, symbol.name) == ("function", "main"):
            yield EntryPoint("main", path, Defined(path, symbol))
    yield from _entries_in(project, path)
    yield from contract_handlers(project, path)
    text = project.text(path) if name_of(path) in _PYTHON_MANIFESTS and file.role in ("config", "code") else ""
    for table in _SCRIPT_TABLE.finditer(text):
        for script in _SCRIPT_LINE.finditer(text, *table.span()):
            if (found := definition_named(project, script[2], path)) and found[1]:
                place = path, _line_at(text, script.start())
                yield EntryPoint("command", script[1], Defined(found[0], found[1]), "shell", declared_at=place)


def _entries_in(project: Project, path: str) -> list[EntryPoint]:
    if project.files[path].role != "code" or project.files[path].language not in _LANGUAGES:
        return []
    text = project.text(path)
    entries = [*_marked(project, path, text), *_declared(project, path, text)]
    if name_of(path) == "Program.cs" and " Main(" not in text:  # top-level statements
        whole = unnamed_symbol("Program", 1, _line_at(text, len(text) - 1))
        entries.append(EntryPoint("main", path, Defined(path, whole)))
    return entries


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _declared(project: Project, path: str, text: str) -> Iterator[EntryPoint]:
    for each in (each for each in _DECLARATIONS if project.files[path].language in each.languages.split()):
        matches = list(each.pattern.finditer(text))
        lines = text.split("\n") if matches else []
        line, offset = 1, 0
        for match, following in itertools.zip_longest(matches, matches[1:]):
            given = each.handler and each.handler.search(text[match.end() : following and following.start()])
            if each.handler and not given:
                continue
            start = match.end() + given.start(1) if given else match.start(1)
            line, offset = line + text.count("\n", offset, start), start
            name = match[1].lower() if each.tool == "mix" else match[1]
            named = _function_named(project, given[1], path) if given and given[1] not in _IN_PLACE else None
            handler = named or Defined(path, unnamed_symbol(name, line, _end_of_block(lines, line)))
            yield EntryPoint(each.kind, name, handler, each.tool)


def _function_named(project: Project, name: str, near: str) -> Defined | None:
    last = name.rpartition(".")[2]
    paths = {path for path, _, kind in project.definitions_named(last) if kind in CALLABLE_KINDS}
    path = near if near in paths else only_closest(near, paths)
    return next((Defined(path, each) for each in project.symbols(path) if each.name == last), None) if path else None


def _end_of_block(lines: Sequence[str], first: int) -> int:
    """Return the last of the lines after `first` that are indented further."""
    indent, last = len(lines[first - 1]) - len(lines[first - 1].lstrip()), first
    while last < len(lines) and not lines[last][: indent + 1].strip():
        last += 1
    return last


def _marked(project: Project, path: str, text: str) -> Iterator[EntryPoint]:
    language = project.files[path].language
    for mark in (each for each in _MARKS if language in each.languages.split()):
        line, offset = 1, 0
        for match in mark.pattern.finditer(text):
            line, offset = line + text.count("\n", offset, match.start()), match.start()
            symbols = project.symbols(path)
            at = bisect.bisect_right(symbols, line, key=lambda symbol: symbol.start_line) - 1
            if at >= 0 and line <= symbols[at].name_line and symbols[at].kind in CALLABLE_KINDS | TYPE_KINDS:
                name = next(iter(match.groups()), "") or symbols[at].name
                yield EntryPoint(mark.kind, name, Defined(path, symbols[at]), mark.tool)
    if language != "python":
        return
    if command := _MANAGEMENT_COMMAND.search(path):
        handlers = [each for each in project.symbols(path) if each.qualified_name in ("Command", "Command.handle")]
        for symbol in handlers[-1:]:
            yield EntryPoint("command", command[1], Defined(path, symbol), "manage.py")
    guard = _SCRIPT.search(text)
    if (guard or name_of(path) == "__main__.py") and all(
        each.qualified_name != "main" for each in project.symbols(path)
    ):
        first, last = text.count("\n", 0, guard.start() if guard else 0) + 1, text.rstrip("\n").count("\n") + 1
        yield EntryPoint("main", path, Defined(path, unnamed_symbol("__main__", first, last)))
