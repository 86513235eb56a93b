"""Entry points in the files of build and deployment tools, with the shell commands that they run."""

import re
from collections.abc import Callable, Iterator, Sequence

import yaml

from repomap.frameworks.documents import pairs_of, scalars_in, value_at, words_in, yaml_document
from repomap.frameworks.model import Defined, EntryPoint, Project, unnamed_symbol
from repomap.languages.manifests import (
    COMPOSE_FILE,
    GITHUB_ACTION,
    GITHUB_WORKFLOW,
    GITLAB_PIPELINE,
    with_plain_spaces,
    without_comments,
)
from repomap.languages.workspace import folder_of, name_of

_GITLAB_SETTINGS = frozenset({"default", "variables", "workflow", "include", "stages", "cache"})
_CHANGE_OF_FOLDER = re.compile(r"\s*cd [\w./-]+\s*")
_RECIPE = re.compile(r"@?([A-Za-z_][\w./-]*)([^:=#\n]*):(?![:=])([^#=\n]*)(?:#.*)?")
_INSTRUCTION = re.compile(r"^(?:CMD|ENTRYPOINT|RUN)\b(?:.*\\\n)*.*", re.MULTILINE)

Commands = tuple[tuple[int, str], ...]


def workflow_entries(project: Project, path: str) -> list[EntryPoint]:
    """Return the entry points that a file declares, if it belongs to a build or deployment tool."""
    if project.files[path].role in ("config", "code") and (match := _FILES.search(path)):
        return list(_READERS[list(_READERS)[(match.lastindex or 1) - 1]](path, project.text(path)))
    return []


def tool_document(text: str) -> yaml.Node | None:
    return yaml_document(with_plain_spaces(text))


def _commands(node: yaml.Node | None, *keys: str, folder: str = "") -> Commands:
    """Return the lines of shell in a value, each after the `cd` that is in force for it."""
    found = []
    for script in scalars_in(node, *keys):
        first, moved = script.start_mark.line + 1 + (script.style in ("|", ">")), f"cd {folder} && " * bool(folder)
        for at, line in enumerate(script.value.split("\n")):
            found += [(first + at * (script.style == "|"), moved + line)] * bool(line.strip())
            moved = f"{line} && " if _CHANGE_OF_FOLDER.fullmatch(line) else moved
    return tuple(found)


def _steps(steps: yaml.Node | None, defaults: Sequence[yaml.Node | None] = ()) -> Commands:
    found: list[tuple[int, str]] = []
    for step in steps.value if isinstance(steps, yaml.SequenceNode) else ():
        holders = (step, *(value_at(each, "defaults", "run") for each in defaults))
        folders = (name for each in holders for name in words_in(value_at(each, "working-directory")))
        found += (*_commands(step, "run", folder=next(folders, "")), *_commands(step, "uses"))
    return tuple(found)


def _lines(path: str, name: str, key: yaml.Node, value: yaml.Node) -> Defined:
    first, end = key.start_mark.line + 1, value.end_mark
    is_block = isinstance(value, yaml.CollectionNode) and not value.flow_style
    return Defined(path, unnamed_symbol(name, first, max(first, end.line + (not is_block))))


def _whole(path: str, name: str, text: str) -> Defined:
    return Defined(path, unnamed_symbol(name, 1, text.rstrip("\n").count("\n") + 1))


def _github(path: str, text: str) -> Iterator[EntryPoint]:
    document = tool_document(text)
    jobs = pairs_of(value_at(document, "jobs"))
    if jobs:
        name, names = (
            next(iter(words_in(value_at(document, "name"))), name_of(path)),
            tuple(key.value for key, _ in jobs),
        )
        yield EntryPoint("workflow", name, _whole(path, name, text), needs=names)
    for key, job in jobs:
        commands, needs = (
            (*_commands(job, "uses"), *_steps(value_at(job, "steps"), (job, document))),
            words_in(value_at(job, "needs")),
        )
        yield EntryPoint("job", key.value, _lines(path, key.value, key, job), "", commands, needs)


def _action(path: str, text: str) -> Iterator[EntryPoint]:
    if commands := _steps(value_at(tool_document(text), "runs", "steps")):
        name = name_of(folder_of(path)) or name_of(path)
        yield EntryPoint("workflow", name, _whole(path, name, text), "", commands)


def _procfile(path: str, text: str) -> Iterator[EntryPoint]:
    for line, (name, colon, command) in enumerate((each.partition(":") for each in text.split("\n")), 1):
        if colon and not name.startswith("#"):
            yield EntryPoint("command", name, Defined(path, unnamed_symbol(name, line, line)), "", ((line, command),))


def _gitlab(path: str, text: str) -> Iterator[EntryPoint]:
    pairs = [(k, v) for k, v in pairs_of(tool_document(text)) if k.value not in _GITLAB_SETTINGS and k.value[:1] != "."]
    jobs = [(key, job) for key, job in pairs if any(value_at(job, name) for name in ("script", "trigger", "extends"))]
    if jobs:
        yield EntryPoint(
            "workflow", name_of(path), _whole(path, name_of(path), text), needs=tuple(k.value for k, _ in jobs)
        )
    for key, job in jobs:
        commands = _commands(job, "before_script", "script", "after_script")
        needs = words_in(value_at(job, "needs"), "job")
        yield EntryPoint("job", key.value, _lines(path, key.value, key, job), "", commands, needs)


def _compose(path: str, text: str) -> Iterator[EntryPoint]:
    for key, service in pairs_of(value_at(tool_document(text), "services")):
        if commands := _commands(service, "command", "entrypoint"):
            whole = ((commands[0][0], " ".join(command for _, command in commands)),)
            yield EntryPoint("command", key.value, _lines(path, key.value, key, service), "", whole)


def _package_scripts(path: str, text: str) -> Iterator[EntryPoint]:
    document = tool_document(without_comments(text))
    for key, script in pairs_of(value_at(document, "scripts")):
        yield EntryPoint("task", key.value, _lines(path, key.value, key, script), "npm", _commands(script))
    name, programs = value_at(document, "name"), value_at(document, "bin")
    for key, program in [(name, programs)] if name and isinstance(programs, yaml.ScalarNode) else pairs_of(programs):
        yield EntryPoint(
            "command", str(key.value), _lines(path, str(key.value), program, program), "", _commands(program)
        )


def _recipes(path: str, text: str) -> Iterator[EntryPoint]:
    lines, tool = text.split("\n"), "just" if "just" in name_of(path).lower() else "make"
    for at, line in enumerate(lines):
        if match := _RECIPE.fullmatch(line[:1_000]):
            end = at + 1
            while end < len(lines) and lines[end][:1] in ("\t", " "):
                end += 1
            commands = tuple((number + 1, lines[number].strip()) for number in range(at + 1, end))
            handler = Defined(path, unnamed_symbol(match[1], at + 1, end))
            yield EntryPoint("task", match[1], handler, tool, commands, tuple(match[3].split()))


def _dockerfile(path: str, text: str) -> Iterator[EntryPoint]:
    commands, line, offset = [], 1, 0
    for match in _INSTRUCTION.finditer(text):
        line, offset = line + text.count("\n", offset, match.start()), match.start()
        commands.append((line, match[0]))
    if any(not command.startswith("RUN") for _, command in commands):
        yield EntryPoint("command", name_of(path), _whole(path, name_of(path), text), "", tuple(commands))


_READERS: dict[str, Callable[[str, str], Iterator[EntryPoint]]] = {
    GITHUB_WORKFLOW: _github,
    GITHUB_ACTION: _action,
    r"Procfile(?:\.\w+)?": _procfile,
    GITLAB_PIPELINE: _gitlab,
    COMPOSE_FILE: _compose,
    r"package\.json": _package_scripts,
    r"(?:GNU)?[Mm]akefile|\.?[Jj]ustfile": _recipes,
    r"(?:[\w-]+\.)?Dockerfile(?:\.[\w-]+)?": _dockerfile,
}
_FILES = re.compile("(?:^|/)(?:" + "|".join(f"({pattern})" for pattern in _READERS) + ")$")
