"""Stream a reply from an OpenAI-compatible chat server."""

import contextlib
import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any

from repomap.base.settings import Endpoint
from repomap.context.wording import clipped
from repomap.semantic.remote import Remote, RemoteError

_REPLY_TOKENS = 1_000  # room for a model that thinks first
_REPLY_CHARS = 20_000  # for a server that ignores the limit
_NONSENSE = "gave a reply that makes no sense here; check `chat.url`"


class ChatError(Exception):
    """A whole sentence for the user."""


def stream_reply(endpoint: Endpoint, messages: Sequence[dict[str, str]]) -> Generator[str, None, None]:
    body = {
        "model": endpoint.model,
        "messages": messages,
        "stream": True,
        "temperature": 0,
        "max_tokens": _REPLY_TOKENS,
    }
    with contextlib.closing(Remote(endpoint, "chat")) as remote:
        try:
            yield from _pieces(remote.lines("/chat/completions", body), endpoint.token)
        except RemoteError as error:
            raise ChatError(f"The chat server at {remote.address} {error}.") from error


def _pieces(lines: Iterable[str], token: str) -> Iterator[str]:
    length, ending, unframed = 0, "", ""
    for line in lines:
        if not line.startswith("data:"):
            unframed += "" if line.startswith((":", "event:", "id:", "retry:")) else line
        elif line[5:].strip() == "[DONE]":
            return
        else:
            piece, ending = _read(line[5:], token)
            length += len(piece)
            yield piece
        if ending == "length" or max(length, len(unframed)) > _REPLY_CHARS:
            raise RemoteError("went on for too long, and was cut off")
        if ending:
            return
    if length:
        raise RemoteError("broke off in the middle of its answer")
    yield _read(unframed, token)[0]  # a server that does not stream


def _read(event: str, token: str) -> tuple[str, str]:
    """The text, and why the reply ends with it, if it does."""
    try:
        data: Any = json.loads(event)
        if error := data.get("error"):
            message = str(error.get("message", error) if isinstance(error, dict) else error)
            raise RemoteError(f"reported an error ({clipped(message.replace(token, '…') if token else message, 200)})")
        choice = data["choices"][0] if data["choices"] else {}
        text = (choice.get("delta") or choice.get("message") or {}).get("content") or ""
        return text.encode(errors="replace").decode(), choice.get("finish_reason") or ""
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise RemoteError(_NONSENSE) from error
