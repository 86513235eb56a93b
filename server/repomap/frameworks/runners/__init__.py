"""The commands that run some test files. Each family of runners has a module, which says how one file is launched."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from repomap.frameworks.framework import JAVASCRIPT, JVM
from repomap.frameworks.model import Project
from repomap.frameworks.runners import cargo, dart, dotnet, elixir, go, javascript, jvm, php, python, ruby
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
    "dart": dart.launches,
    "elixir": elixir.launches,
}


class Command(NamedTuple):
    runner: str
    folder: str
    arguments: list[str]
    paths: list[str]


def commands_for(project: Project, paths: Sequence[str]) -> list[Command]:
    """Return the commands for the test files, in their order. A file that no runner here takes is in none."""
    launches = {path: list(_FAMILIES.get(project.files[path].language, _none)(project, path)) for path in paths}
    groups: dict[Launch, list[tuple[str, Sequence[str]]]] = {}
    for path, own in launches.items():
        is_left_out = any(each.may_find_nothing for each in own)
        for launch in (is_left_out and _through_importers(project, path, launches)) or own:
            groups.setdefault(launch._replace(filters=()), []).append((path, launch.filters))
    in_order = sorted(groups, key=lambda launch: launch.may_find_nothing)
    return [_command(launch, groups[launch]) for launch in in_order]


def _none(project: Project, path: str) -> Iterable[Launch]:
    return ()


def _through_importers(project: Project, path: str, launches: Mapping[str, list[Launch]]) -> list[Launch]:
    """Return the launches of the files that import shared tests, which the runner is told to leave out."""
    importers = (each for each in launches if any(link.target == path for link in project.links(each)))
    return [launch for each in importers for launch in launches[each] if not launch.may_find_nothing]


def _command(launch: Launch, files: Sequence[tuple[str, Sequence[str]]]) -> Command:
    is_widened = not all(filters for _, filters in files)
    filters = [] if is_widened else list(dict.fromkeys(each for _, filters in files for each in filters))
    arguments = [*launch.program, *(launch.spell(filters) if filters else ())]
    return Command(launch.runner, launch.folder, arguments, list(dict.fromkeys(path for path, _ in files)))
