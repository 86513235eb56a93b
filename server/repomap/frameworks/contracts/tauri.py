"""Tauri's commands and events."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import SCRIPTS, TYPE_ARGUMENTS, Code
from repomap.frameworks.contracts.handlers import marked_functions, rpc
from repomap.frameworks.contracts.messages import listeners, sends
from repomap.frameworks.contracts.spelling import snake_case
from repomap.frameworks.contracts.technology import ClientCall, Technology, call_at, marks_for
from repomap.frameworks.model import EntryPoint, Project

_COMMAND, _EVENT = "tauri", "tauri event"
_MARK = re.compile(r"""#\[(?:tauri::)?command\b(?:[^\]]*?\brename\s*=\s*"([^"]+))?""")
_INVOKES = re.compile(rf"(?i:invoke)\w{{0,30}}+{TYPE_ARGUMENTS}\(")
_GENERATED = re.compile(r"\bcommands\s*\.\s*(\w+)\(")  # by tauri-specta
_LISTENS = re.compile(rf"\b(?:listen|once)(?:_any|_global)?{TYPE_ARGUMENTS}\(")
_EMITS = re.compile(r"\bemit(?:_all|_filter)?\(")
_EMITS_TO = re.compile(r"\bemit(?:_to|To)\(")


def _has_library(code: Code) -> bool:
    return "tauri" in code.text if code.language == "rust" else "@tauri-apps" in code.text or "__TAURI__" in code.text


def _handlers(project: Project, code: Code) -> Iterator[EntryPoint]:
    for mark, function in marked_functions(project, code, _MARK) if code.language == "rust" else ():
        if "tauri" in code.text:
            yield rpc(mark[1] or function.symbol.name, function, _COMMAND)
    if _has_library(code):
        yield from listeners(project, code, _LISTENS, _EVENT, lambda name: not name.startswith("tauri://"))


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    if code.language in SCRIPTS:
        has_library = _has_library(code)
        for call in sends(project, code, _INVOKES, _COMMAND):
            name = call.names[0].rpartition("|")[2]  # after `plugin:NAME|`
            yield call._replace(names=(name,), is_certain=has_library and name == call.names[0])
        for match in code.matches(_GENERATED):
            yield call_at(code, *match.span(1), [snake_case(match[1])], _COMMAND)
    if _has_library(code):
        emitted = (*sends(project, code, _EMITS, _EVENT), *sends(project, code, _EMITS_TO, _EVENT, argument=1))
        yield from (each._replace(is_broadcast=True) for each in emitted)


TAURI = Technology(
    marks_for("rust", "tauri") | marks_for(SCRIPTS, "nvoke", "@tauri-apps", "__TAURI__", "commands"),
    handlers=_handlers,
    calls=_calls,
)
