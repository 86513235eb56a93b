"""Electron: channels between the main process and a renderer, and what a preload script exposes to the page."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import SCRIPTS, TYPE_ARGUMENTS, Code
from repomap.frameworks.contracts.handlers import member_handler, rpc
from repomap.frameworks.contracts.messages import listeners, sends
from repomap.frameworks.contracts.origins import Expression, followed, text_of
from repomap.frameworks.contracts.technology import ClientCall, Technology, call_at, marks_for
from repomap.frameworks.model import EntryPoint, Project

_MAIN, _RENDERER, _BRIDGE = "electron main", "electron renderer", "electron bridge"
_DOT = r"\s*[?!]?\.\s*"
# A project's own wrapper is named after what it wraps, as in `ipcMainManager`.
_IN_MAIN = re.compile(rf"(?:ipcMain\w*|\bipc(?=\.handle)){_DOT}(?:handle|handleOnce|on|once){TYPE_ARGUMENTS}\(")
_IN_RENDERER = re.compile(rf"ipcRenderer\w*{_DOT}(?:on|once|addListener){TYPE_ARGUMENTS}\(")
_TO_MAIN = re.compile(rf"(?:ipcRenderer\w*|\bipc){_DOT}(?:invoke|send|sendSync|postMessage){TYPE_ARGUMENTS}\(")
_TO_RENDERER = re.compile(
    rf"(?:[wW]ebContents|\.sender|ipcMain\w+){_DOT}(?:send|postMessage)\(|\b(?:event|evt|e)\.reply\("
)
_EXPOSES = re.compile(r"exposeInMainWorld\(")
_ON_WINDOW = re.compile(rf"(?:window|globalThis)((?:{_DOT}\w+){{2,}})(?:\?\.)?\(")
_MOST_LEVELS = 4


def _handlers(project: Project, code: Code) -> Iterator[EntryPoint]:
    yield from listeners(project, code, _IN_MAIN, _MAIN)
    yield from listeners(project, code, _IN_RENDERER, _RENDERER)
    for call in code.matches(_EXPOSES):
        if len(items := code.items(call.end() - 1)) == 2 and (name := text_of(project, code, items[0])):
            yield from _exposed(project, followed(project, Expression(code, items[1])), name, _MOST_LEVELS)


def _exposed(project: Project, api: Expression, prefix: str, levels: int) -> Iterator[EntryPoint]:
    code = api.code
    for key, value, whole in code.members(api.opening) if api.opening is not None and levels else ():
        inner, name = followed(project, Expression(code, value)), f"{prefix}.{key}".rstrip(".")
        if inner.opening is not None:
            yield from _exposed(project, inner, name, levels - 1)
        elif key:
            handler = member_handler(project, code, key, value, whole, name)
            if handler.symbol.signature or "(" in inner.text:  # and not a plain value
                yield rpc(name, handler, _BRIDGE)


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    yield from sends(project, code, _TO_MAIN, _MAIN)
    yield from (each._replace(is_broadcast=True) for each in sends(project, code, _TO_RENDERER, _RENDERER))
    for call in code.matches(_ON_WINDOW):
        path = re.findall(r"\w+", call[1])
        yield call_at(code, call.end(1) - len(path[-1]), call.end(1), [".".join(path)], _BRIDGE)


ELECTRON = Technology(
    marks_for(SCRIPTS, "ipc", "ebContents", ".sender", "exposeInMainWorld", "window.", "globalThis."),
    handlers=_handlers,
    calls=_calls,
)
