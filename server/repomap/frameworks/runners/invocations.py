"""How the project itself starts its test runners: in package scripts, Makefiles, CI and shell scripts."""

import itertools
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from repomap.frameworks.model import UNKNOWN_PART, Project
from repomap.frameworks.runners.layout import files_in
from repomap.frameworks.workflows import workflow_entries
from repomap.languages.workspace import folders_above, is_within, join, name_of

_TOOL_FILES = ("package.json", "*[Mm]akefile", "*[Jj]ustfile", ".gitlab-ci.y*ml")
_SCRIPT_FILES = ("Taskfile*.y*ml", "tox.ini", "*test*.sh")
_DEFINITION = re.compile(r"""^[ \t]*(?:export )?(\w+)[ \t]*(\+=|[:?]?=|: )[ \t]*([^\n#]*)""", re.MULTILINE)
_VARIABLE = re.compile(r"\$?\{\{ *(?:env)?\.?([^{}]*?) *\}\}|\$\(([^()]*)\)|\$\{([^{}]*)\}|\$(\w+)")
_ASSIGNMENT = re.compile(r"[A-Z_][A-Z0-9_]*=")
_ONLY_MENTIONS = frozenset({"install", "i", "add", "echo", "rm", "cp", "mkdir", "which", "eslint"})
_MOST_EXPANSIONS = 6
_MAX_LINE_CHARS = 4_000


class Invocation(NamedTuple):
    folder: str
    task: str
    environment: Mapping[str, str]
    words: tuple[str, ...]

    def of(self, *program: str) -> "Invocation | None":
        """Return the invocation with only the words after the `program`, if it starts that."""
        names = tuple(name_of(word).removesuffix(".js").lstrip("@_") for word in self.words)
        for at in range(len(names)):
            if names[at : at + len(program)] == program and not _ONLY_MENTIONS & set(names[:at]):
                return self._replace(words=self.words[at + len(program) :])
        return None

    def values(self, *options: str) -> list[str]:
        """Return the values of an option, whether they follow a space or "="."""
        parts = [part for word in self.words for part in (word.split("=", 1) if word[:1] == "-" else [word])]
        return [value for option, value in itertools.pairwise(parts) if option in options]

    def carried(self, *options: str) -> tuple[str, ...]:
        """Return those of the options that it has, with their values."""
        pairs = ((option, value) for option in options for value in self.values(option) if UNKNOWN_PART not in value)
        return tuple(word for pair in pairs for word in pair)

    def with_environment(self, *names: str) -> tuple[str, ...]:
        """Return the words that set those of the variables that it sets."""
        known = (name for name in names if UNKNOWN_PART not in self.environment.get(name, UNKNOWN_PART))
        assignments = tuple(f"{name}={self.environment[name]}" for name in known)
        return ("env", *assignments) if assignments else ()


def invocations_of(project: Project, path: str, *program: str) -> list[Invocation]:
    """Return the program's invocations in the folders above a file: the nearest first, and there the task `test`."""
    found = (each for folder in folders_above(path) for each in project.derived(_invocations_of, folder, program))
    above = (each for each in found if is_within(path, each.folder))
    return sorted(above, key=lambda each: (-len(each.folder), each.task != "test"))


def _invocations_of(project: Project, folder: str, program: tuple[str, ...]) -> list[Invocation]:
    return [found for each in project.derived(_declared_in, folder) if (found := each.of(*program))]


def _declared_in(project: Project, folder: str) -> list[Invocation]:
    tools = [*files_in(project, folder, *_TOOL_FILES), *files_in(project, join(folder, ".github/workflows"), "*")]
    scripts = [*files_in(project, folder, *_SCRIPT_FILES), *files_in(project, join(folder, "scripts"), "*test*")]
    found: list[Invocation] = []
    for path in (*tools, *scripts):
        text, variables = project.text(path), dict[str, str]()
        for name, sign, written in _DEFINITION.findall(text):
            value = re.sub(r"""^(["'])(.*)\1\s*$""", r"\2", written)
            variables[name] = f"{variables.get(name, '')} {value}" if sign == "+=" else variables.get(name, value)
        tasks = [(each.name, "\n".join(line for _, line in each.commands)) for each in workflow_entries(project, path)]
        for task, script in tasks if path in tools else [("", text)]:
            lines = re.sub(r"\\\n(?:cd \S+ && )?", " ", script).split("\n")
            found += _in_lines(folder, task, (_expanded(line, variables) for line in lines), variables)
    return found


def _expanded(line: str, variables: Mapping[str, str]) -> str:
    for _ in range(_MOST_EXPANSIONS):
        line = _VARIABLE.sub(
            lambda found: variables.get(found[found.lastindex or 0], UNKNOWN_PART).strip()[:_MAX_LINE_CHARS],
            line[:_MAX_LINE_CHARS],
        )
    return line


def _in_lines(top: str, task: str, lines: Iterable[str], variables: Mapping[str, str]) -> Iterator[Invocation]:
    shared = {"GOFLAGS": _expanded("$GOFLAGS", variables)} if "GOFLAGS" in variables else {}
    for line in lines:
        folder = top
        for words in _simple_commands(line):
            if words[0].lstrip("@") == "cd" and words[1:]:
                folder = join(folder, words[1])
            environment = dict(word.split("=", 1) for word in words if _ASSIGNMENT.match(word))
            yield Invocation(folder, task, shared | environment, tuple(words))


def _simple_commands(line: str) -> list[list[str]]:
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and not word.strip("();<>|&"):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:  # a quote is left open
        return []
    return [words for words in commands if words]
