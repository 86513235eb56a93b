"""SignalR: the methods of a hub, and the messages that it sends to its clients."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import SCRIPTS, TYPE_ARGUMENTS, Code
from repomap.frameworks.contracts.handlers import methods_at, rpc
from repomap.frameworks.contracts.messages import listeners, sends
from repomap.frameworks.contracts.spelling import with_capital
from repomap.frameworks.contracts.technology import ClientCall, Technology, marks_for
from repomap.frameworks.model import EntryPoint, Project

_HUB, _CLIENT = "signalr hub", "signalr client"
_HUB_CLASS = re.compile(r"class \w+(?:\([^()]*\))?\s*:\s*Hub\b")
_CONNECTION = r"(?:[cC]onnection|[hH]ub)\s*[?!]?\.\s*"
_LISTENS = re.compile(rf"{_CONNECTION}[oO]n{TYPE_ARGUMENTS}\(")
_TO_HUB = re.compile(rf"{_CONNECTION}(?:invoke|send|stream|(?:Invoke|Send|Stream)Async){TYPE_ARGUMENTS}\(")
_TO_CLIENTS = re.compile(r"Clients\s*\.\s*\w+(?:\((?:[^()]|\([^()]*\))*\))?\s*\.\s*SendAsync\(")


def _handlers(project: Project, code: Code) -> Iterator[EntryPoint]:
    for hub in code.matches(_HUB_CLASS):
        for method in methods_at(project, code, hub.start()):
            words = method.symbol.signature.split()
            if method.symbol.kind == "method" and "public" in words and "override" not in words:
                yield rpc(method.symbol.name, method, _HUB)
    if "signalr" in code.text.lower():
        yield from listeners(project, code, _LISTENS, _CLIENT)


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    for call in sends(project, code, _TO_HUB, _HUB):
        yield call._replace(names=(with_capital(call.names[0]),))
    yield from (each._replace(is_broadcast=True) for each in sends(project, code, _TO_CLIENTS, _CLIENT))


SIGNALR = Technology(
    marks_for("csharp", "Hub", "Clients") | marks_for(SCRIPTS, "signalr", "signalR", "ubConnection"),
    handlers=_handlers,
    calls=_calls,
)
