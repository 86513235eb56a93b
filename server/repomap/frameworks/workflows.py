"""Entry points in the files of build and deployment tools, with the shell commands that they run."""

import re
from collections.abc import Callable, Iterator

import yaml

from repomap.frameworks.model import Defined, EntryPoint, Project, unnamed_symbol
from repomap.languages.workspace import name_of

_MOST_NODES = 2_000  # of one value, which aliases can multiply
_MAX_YAML_CHARS = 300_000
_GITLAB_SETTINGS = frozenset({"default", "variables", "workflow", "include", "stages", "cache"})
_RECIPE = re.compile(r"@?([A-Za-z_][\w./-]*)([^:=#\n]*):(?![:=])([^#=\n]*)(?:#.*)?")
_INSTRUCTION = re.compile(r"^(?:CMD|ENTRYPOINT|RUN)\b(?:.*\\\n)*.*", re.MULTILINE)

Commands = tuple[tuple[int, str], ...]


def workflow_entries(project: Project) -> Iterator[EntryPoint]:
    for path, file in project.files.items():
        if file.role in ("config", "code") and (match := _FILES.search(path)):
            yield from _READERS[list(_READERS)[(match.lastindex or 1) - 1]](path, project.text(path))


def _document(text: str) -> yaml.Node | None:
    try:
        node: yaml.Node | None = yaml.compose(text, yaml.SafeLoader) if len(text) < _MAX_YAML_CHARS else None
    except (yaml.YAMLError, RecursionError):
        return None
    return node


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return [(key, value) for key, value in pairs if isinstance(key, yaml.ScalarNode)]


def _get(node: yaml.Node | None, *keys: str) -> yaml.Node | None:
    for key in keys:
        node = next((value for name, value in _pairs(node) if name.value == key), None)
    return node


def _scalars(node: yaml.Node | None, *keys: str) -> list[yaml.ScalarNode]:
    """Return the strings in a value and its lists, and in its maps under one of `keys`."""
    found, ahead = [], [node]
    for _ in range(_MOST_NODES):
        if not ahead:
            break
        each = ahead.pop()
        if isinstance(each, yaml.ScalarNode):
            found.append(each)
        else:
            inner = (
                each.value if isinstance(each, yaml.SequenceNode) else [v for k, v in _pairs(each) if k.value in keys]
            )
            ahead += reversed(inner)
    return found


def _words(node: yaml.Node | None, *keys: str) -> tuple[str, ...]:
    return tuple(each.value for each in _scalars(node, *keys))


def _commands(node: yaml.Node | None, *keys: str) -> Commands:
    return tuple(
        (each.start_mark.line + 1 + (each.style in ("|", ">")) + at * (each.style == "|"), line)
        for each in _scalars(node, *keys)
        for at, line in enumerate(each.value.split("\n"))
        if line.strip()
    )


def _lines(path: str, name: str, key: yaml.Node, value: yaml.Node) -> Defined:
    first, end = key.start_mark.line + 1, value.end_mark
    is_block = isinstance(value, yaml.CollectionNode) and not value.flow_style
    return Defined(path, unnamed_symbol(name, first, max(first, end.line + (not is_block))))


def _whole(path: str, name: str, text: str) -> Defined:
    return Defined(path, unnamed_symbol(name, 1, text.rstrip("\n").count("\n") + 1))


def _github(path: str, text: str) -> Iterator[EntryPoint]:
    document = _document(text)
    jobs, events = _pairs(_get(document, "jobs")), _get(document, "on")
    named = {*_words(events), *(key.value for key, _ in _pairs(events))}
    triggers: list[str] = []
    for event in sorted(named & {"push", "pull_request", "pull_request_target"}):
        ignored = (f"!{glob}" for glob in _words(_get(events, event, "paths-ignore")))
        triggers += _words(_get(events, event, "paths")) or ["**", *ignored]
    if jobs:
        name, names = next(iter(_words(_get(document, "name"))), name_of(path)), tuple(key.value for key, _ in jobs)
        yield EntryPoint("workflow", name, _whole(path, name, text), needs=names, triggers=tuple(triggers) or None)
    for key, job in jobs:
        commands, needs = _commands(job, "steps", "run", "uses"), _words(_get(job, "needs"))
        yield EntryPoint("job", key.value, _lines(path, key.value, key, job), "", commands, needs)


def _gitlab(path: str, text: str) -> Iterator[EntryPoint]:
    pairs = [(k, v) for k, v in _pairs(_document(text)) if k.value not in _GITLAB_SETTINGS and k.value[:1] != "."]
    jobs = [(key, job) for key, job in pairs if any(_get(job, name) for name in ("script", "trigger", "extends"))]
    if jobs:
        yield EntryPoint(
            "workflow", name_of(path), _whole(path, name_of(path), text), needs=tuple(k.value for k, _ in jobs)
        )
    for key, job in jobs:
        commands = _commands(job, "before_script", "script", "after_script")
        changes = (_get(rule, "changes") for rule in (_get(job, "only"), *getattr(_get(job, "rules"), "value", ())))
        triggers = tuple(glob for each in changes for glob in _words(each, "paths")) or ("**",)
        needs = _words(_get(job, "needs"), "job")
        yield EntryPoint("job", key.value, _lines(path, key.value, key, job), "", commands, needs, triggers)


def _compose(path: str, text: str) -> Iterator[EntryPoint]:
    for key, service in _pairs(_get(_document(text), "services")):
        if commands := _commands(service, "command", "entrypoint"):
            whole = ((commands[0][0], " ".join(command for _, command in commands)),)
            yield EntryPoint("command", key.value, _lines(path, key.value, key, service), "", whole)


def _package_scripts(path: str, text: str) -> Iterator[EntryPoint]:
    document = _document(text.replace("\t", " "))  # JSON is YAML, whose reader knows lines
    for key, script in _pairs(_get(document, "scripts")):
        yield EntryPoint("task", key.value, _lines(path, key.value, key, script), "npm", _commands(script))
    name, programs = _get(document, "name"), _get(document, "bin")
    for key, program in [(name, programs)] if name and isinstance(programs, yaml.ScalarNode) else _pairs(programs):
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
    r"\.github/workflows/[^/]+\.ya?ml": _github,
    r"\.gitlab-ci\.ya?ml": _gitlab,
    r"(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml": _compose,
    r"package\.json": _package_scripts,
    r"(?:GNU)?[Mm]akefile|\.?[Jj]ustfile": _recipes,
    r"(?:[\w-]+\.)?Dockerfile(?:\.[\w-]+)?": _dockerfile,
}
_FILES = re.compile("(?:^|/)(?:" + "|".join(f"({pattern})" for pattern in _READERS) + ")$")
