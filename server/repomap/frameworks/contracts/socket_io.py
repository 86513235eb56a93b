"""socket.io, also in NestJS and Python. What one side emits, only the other hears."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import SCRIPTS, TYPE_ARGUMENTS, Code
from repomap.frameworks.contracts.messages import listeners, marked_listeners, sends
from repomap.frameworks.contracts.technology import ClientCall, Technology, marks_for
from repomap.frameworks.model import EntryPoint, Project

_SERVER, _CLIENT, _EITHER = "socket.io server", "socket.io client", "socket.io"
_HEARD_BY = {_SERVER: (_CLIENT, _EITHER), _CLIENT: (_SERVER, _EITHER), _EITHER: (_SERVER, _CLIENT, _EITHER)}
_OF_CLIENT = re.compile(r"socket\.io-client|socketio\.(?:Async)?(?:Simple)?Client|ngx-socket-io|\bio(?:\.connect)?\(")
_OF_SERVER = re.compile(
    r"""["']socket\.io["']|flask_socketio|socketio\.(?:Async)?Server|@nestjs/websockets"""
    r"""|\.broadcast\.|\.handshake\b|\bio\.(?:to|in|of|emit)\(|socket\.join\(|\.on\(\s*["']connection["']"""
)
_CLIENT_PATH = re.compile(r"(?:^|/)(?:client|frontend|web|public|static|ui|components)/|\.(?:[jt]sx|vue|svelte)$")
_SERVER_PATH = re.compile(r"(?:^|/)(?:server|backend)[/.]|\.py$")
_LIBRARY = re.compile(r"socket\.io|socketio|socket-io|@nestjs/websockets")
_SOCKET = r"(?:[sS]ocket\w{0,30}+|\b(?:s?io|nsp))"
_DOT = r"\s*[?!]?\.\s*"
_NARROWS = r"(?:to|in|of|except|timeout|compress)\((?:[^()]|\([^()]*\))*\)|broadcast|volatile|sockets|value|current"
_ONWARD = rf"(?:\(\))?(?:{_DOT}(?:{_NARROWS}))*{_DOT}"
_LISTENS = re.compile(rf"{_SOCKET}{_ONWARD}(?:on|once|on_event){TYPE_ARGUMENTS}\(")
_EMITS = re.compile(rf"{_SOCKET}{_ONWARD}emit(?:WithAck)?{TYPE_ARGUMENTS}\(")
# Where the library is imported, a socket goes by more names.
_LISTENS_THERE = re.compile(rf"(?:{_SOCKET}|\b(?:client|conn\w*|namespace|ws)){_ONWARD}(?:on|once|on_event)\(")
_EMITS_THERE = re.compile(
    rf"(?:(?:{_SOCKET}|\b(?:client|server|conn\w*|namespace|ws)){_ONWARD}|(?<![\w.$])(?=emit\())emit(?:WithAck)?\("
)
# A project's own wrapper, as in `emitToRoom(room, "name")`.
_WRAPS = re.compile(r"\.emit(?!WithAck)[A-Z_]\w*\(")
_MARK = re.compile(r"@SubscribeMessage\(|@\w*(?:socket|sio|io)\w*\.(?:on\(|event\b)")
_OWN_EVENTS = re.compile(r"(?:re|dis)?connect(?:ion|ing|_\w+)?|error")
_STREAM_EVENTS = frozenset({"data", "end", "close", "open", "timeout", "drain", "message", "ready", "ping", "pong"})


def _side(code: Code) -> str:
    is_client, is_server = _OF_CLIENT.search(code.text), _OF_SERVER.search(code.text)
    if not (is_client or is_server):
        is_client, is_server = _CLIENT_PATH.search(code.path), _SERVER_PATH.search(code.path)
    return _EITHER if bool(is_client) == bool(is_server) else _CLIENT if is_client else _SERVER


def _handlers(project: Project, code: Code) -> Iterator[EntryPoint]:
    has_library = bool(_LIBRARY.search(code.text))

    def accepts(name: str) -> bool:
        return not _OWN_EVENTS.fullmatch(name) and (has_library or name not in _STREAM_EVENTS)

    if has_library or code.language == "python" or (_LISTENS.search(code.text) and project.derived(_is_installed)):
        yield from listeners(project, code, _LISTENS_THERE if has_library else _LISTENS, _side(code), accepts)
        yield from marked_listeners(project, code, _MARK, _side(code), accepts)


def _is_installed(project: Project) -> bool:
    return any(_LIBRARY.search(project.text(path)) for path in project.ending_with("package.json"))


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    is_plain = code.language in ("vue", "svelte") or not _LIBRARY.search(code.text)  # there, `emit` is the component's
    wrapped = (call for at in (0, 1) for call in sends(project, code, _WRAPS, argument=at))
    tools = _HEARD_BY[_side(code)]
    for call in (*sends(project, code, _EMITS if is_plain else _EMITS_THERE), *wrapped):
        yield call._replace(tools=tools, is_broadcast=True)


SOCKET_IO = Technology(
    marks_for(SCRIPTS, "ocket", "io.", ".emit") | marks_for("python", "socketio", "sio."),
    handlers=_handlers,
    calls=_calls,
)
