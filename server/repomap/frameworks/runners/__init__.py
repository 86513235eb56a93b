"""The commands that run some test files. Each family of runners has a module, which says how one file is launched."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from repomap.frameworks.framework import JAVASCRIPT, JVM
from repomap.frameworks.model import Project
from repomap.frameworks.runners import cargo, dotnet, elixir, go, javascript, jvm, php, python, ruby
from repomap.frameworks.runners.launch import Launch

_FAMILIES: dict[str, Callable[[Project, str], Iterable[Launch]]] = {
    "python": python.launches,
    **dict.fromkeys(JAVASCRIPT, javascript.launches),
    "go": go.launches,
    "rust": cargo.launches,
    **dict.fromkeys((*JVM, "scala"), jvm.launches),
    "csharp": dotnet.launches,
    "ruby": ruby.launches,
    "php": php.launches,
    "elixir": elixir.launches,
}


class Command(NamedTuple):
    runner: str
    folder: str
    arguments: list[str]
    paths: list[str]


def commands_for(project: Project, paths: Sequence[str]) -> list[Command]:
    """Return the commands for the test files, in their order. A file that no runner here takes is in none."""
    groups: dict[Launch, list[tuple[str, Sequence[str]]]] = {}
    for path in paths:
        if family := _FAMILIES.get(project.files[path].language):
            for launch in family(project, path):
                groups.setdefault(launch._replace(filters=()), []).append((path, launch.filters))
    in_order = sorted(groups, key=lambda launch: launch.may_find_nothing)
    return [_command(launch, groups[launch]) for launch in in_order]


def _command(launch: Launch, files: Sequence[tuple[str, Sequence[str]]]) -> Command:
    is_widened = not all(filters for _, filters in files)
    filters = [] if is_widened else list(dict.fromkeys(each for _, filters in files for each in filters))
    arguments = [*launch.program, *(launch.spell(filters) if filters else ())]
    return Command(launch.runner, launch.folder, arguments, list(dict.fromkeys(path for path, _ in files)))
