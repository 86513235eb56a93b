"""Uses in strings, resolved to routes, definitions and files. What is ambiguous is left out."""

import bisect
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from repomap.frameworks import hooks
from repomap.frameworks.dotted_names import DOTTED_NAME, definition_named
from repomap.frameworks.model import Project, Wire
from repomap.frameworks.requests import Request, routes_named_in
from repomap.frameworks.templates import RENDERED, template_named, template_stem
from repomap.frameworks.wire_targets import WireTargets
from repomap.languages.workspace import folder_of, folders_above, join, name_of, only_closest

_NAME = re.compile(r"""(["'`])([\w@-]*+[./:][\w./:@-]{1,200}+)\1""")
_CALLED_BY_NAME = re.compile(
    r"""(?:call_command\(|send_task\(|Artisan::(?:call|queue)\(|(?:->|Schedule::)(?:artisan|command)\(|Rake::Task\[)"""
    r"""\s*["']([\w.:-]+)["' ]"""
)
_QUOTED_NAME = re.compile(r"""["'](?:[\w.]*\.)?(\w+)["'](?!\s*[:\]]\s*[^\s,])""")
_MANIFEST = re.compile(r"(?:^|/)[^./][^/]*\.(?:toml|xml)$")  # a hidden file only tells a tool what to look at
_NOT_CODE = re.compile(r"\s*(?://|#|\*|/\*|import\b|export\b.*\bfrom\b|\}? ?from\b)")
_REQUEST_FACTORY = re.compile(r"RequestFactory\(")
_TEMPLATE_FOLDERS = re.compile(r"(?:^|/)(?:templates?|views|tpl|static|resources)/")


class Strings(NamedTuple):
    """The strings of one file that may refer to something, each with its line."""

    named_routes: list[tuple[int, Request]]
    names: list[tuple[int, str]]
    called: list[tuple[int, str]]
    rendered: list[tuple[int, str]]
    quoted: list[tuple[int, str]]  # plain names, as in a list of fields
    settings: list[tuple[int, int, str]]  # each with its column too
    following_redirects: list[int]
    making_requests: list[int]  # where a test makes one without sending it


def may_hold_strings(path: str, role: str) -> bool:
    return role in ("code", "test", "example") or (
        role == "config" and bool(_MANIFEST.search(path) or template_stem(path))
    )


def strings_in(path: str, text: str, *, is_test: bool = False) -> Strings:
    starts = list(itertools.accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def lines(pattern: re.Pattern[str], group: int) -> list[tuple[int, str]]:
        found = ((bisect.bisect_right(starts, match.start()), match[group]) for match in pattern.finditer(text))
        return [
            (line, name) for line, name in found if not _NOT_CODE.match(text, starts[line - 1], starts[line - 1] + 200)
        ]

    def line_at(offset: int) -> int:
        return bisect.bisect_right(starts, offset)

    return Strings(
        [] if is_test else [(line_at(at), each) for at, each in routes_named_in(text, path)],
        lines(_NAME, 2),
        lines(_CALLED_BY_NAME, 1),
        lines(RENDERED, 1),
        [] if is_test else lines(_QUOTED_NAME, 1),
        [(line := line_at(at), at - starts[line - 1], name) for at, name in hooks.settings_named_in(text)],
        [line_at(at) for at in hooks.followed_redirects(text)] if is_test else [],
        [line_at(found.start()) for found in _REQUEST_FACTORY.finditer(text)] if is_test else [],
    )


def name_wires(project: Project, targets: WireTargets, path: str, strings: Strings) -> Iterator[Wire]:
    """Yield a wire for each file, definition, template and command that a file's strings name."""
    for line, name in strings.names:
        if file := _file_named(project, name, path):
            yield Wire(path, line, "file", file)
        elif found := DOTTED_NAME.fullmatch(name) and definition_named(project, name, path):
            yield Wire(path, line, "name", *found)
    is_test = project.files[path].role == "test"
    with_folder = () if is_test else (each for each in strings.names if "/" in each[1])
    for line, name in (*strings.rendered, *with_folder):
        if (template := template_named(project, name, path)) and template != path:
            yield Wire(path, line, "file", template)
    for line, name in strings.called:
        named = targets.entries_named(name) or targets.entries_named(name.rpartition(".")[2])
        in_code = [each for each in named if each.tool not in ("npm", "make", "just") and not each.commands]
        yield from (Wire(path, line, "runs", *entry.handler) for entry in in_code[:1])


def _file_named(project: Project, name: str, near: str) -> str | None:
    """Return the file at a path from some folder above, or else the template whose path ends so."""
    last = name_of(name)
    if "." not in last or not (same_name := project.ending_with(last, with_skipped=True)):
        return None
    homes = folders_above(near) if "/" in name else [folder_of(near)]
    nearest = next((each for home in homes if (each := join(home, name)) in same_name), None)
    templates = (each for each in same_name if each.endswith(f"/{name}") and _TEMPLATE_FOLDERS.search(each))
    target = nearest or only_closest(near, templates)
    return target if target != near else None
