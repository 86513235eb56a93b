"""Stream a reply from an OpenAI-compatible chat server, or from a model that the caller brings."""

import contextlib
import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any

from repomap.base.settings import Endpoint, user_settings_path
from repomap.context.results import ChatError, ChatModel
from repomap.context.wording import clipped
from repomap.files.masking import mask_prose
from repomap.semantic.remote import Remote, RemoteError

_REPLY_CHARS = 20_000  # no limit of tokens is sent: servers disagree on its name, and a model's thinking would count
_TOO_LONG = "went on for too long, and was cut off"
_FILTERED = "stopped its answer with a content filter"
_BROKE_OFF = "broke off in the middle of its answer"
# Servers have many words for a whole answer, such as "stop", "eos" and "end_turn", so the others are listed.
_EARLY_ENDINGS = {
    **dict.fromkeys(("length", "max_tokens", "model_length"), _TOO_LONG),
    **dict.fromkeys(("content_filter", "safety", "recitation", "refusal", "prohibited_content"), _FILTERED),
    **dict.fromkeys(("error", "abort", "insufficient_system_resource", "tool_calls", "function_call"), _BROKE_OFF),
}
_NONSENSE = "gave a reply that makes no sense here; check `chat.url`"


def no_chat_model() -> str:
    """Return the notice that says how to set a chat model."""
    section = '[chat] section with url = "http://localhost:11434/v1" and model = "…"'
    return f"No chat model is set. Add a {section} to {user_settings_path()}."


def stream_reply(endpoint: Endpoint | ChatModel, messages: Sequence[dict[str, str]]) -> Generator[str, None, None]:
    """Yield the model's answer in pieces, without its thinking. Raises ChatError."""
    messages = [message | {"content": mask_prose(message["content"])} for message in messages]  # a paste may hold any
    if not isinstance(endpoint, Endpoint):
        with contextlib.closing(endpoint(messages)) as pieces:
            yield from _without_thinking(pieces)
        return
    body = {"model": endpoint.model, "messages": messages, "stream": True}
    with contextlib.closing(Remote(endpoint, "chat")) as remote:
        try:
            yield from _limited(_without_thinking(_reply(remote, body, endpoint.token)))
        except RemoteError as error:
            raise ChatError(f"The chat server at {remote.address} {error}.") from error


def _reply(remote: Remote, body: dict[str, object], token: str) -> Iterator[str]:
    try:
        yield from _pieces(remote.events("/chat/completions", body | {"temperature": 0}), token)
    except RemoteError as error:
        if error.status not in (400, 422):
            raise
        yield from _pieces(remote.events("/chat/completions", body), token)  # reasoning models refuse a temperature


def _without_thinking(pieces: Iterator[str]) -> Iterator[str]:
    """Yield what follows a leading `<think>…</think>`, which some servers leave in the answer."""
    held = ""
    for piece in pieces:
        held = (held + piece).lstrip()
        if not "<think>".startswith(held):
            break
    if held.startswith("<think>"):
        while "</think>" not in held:
            if (later := next(pieces, None)) is None:
                return
            held = held[-len("</think>") :] + later
        held = held.partition("</think>")[2].lstrip()
    yield held
    yield from pieces


def _limited(pieces: Iterable[str]) -> Iterator[str]:
    length = 0
    for piece in pieces:
        yield piece
        if (length := length + len(piece)) > _REPLY_CHARS:
            raise RemoteError(_TOO_LONG)


def _pieces(events: Iterable[str], token: str) -> Iterator[str]:
    for event in events:
        if event.strip() == "[DONE]":
            return
        piece, ending = _read(event, token)
        yield piece
        if ending in _EARLY_ENDINGS:
            raise RemoteError(_EARLY_ENDINGS[ending])
        if ending:
            return
    raise RemoteError(_BROKE_OFF)


def _read(event: str, token: str) -> tuple[str, str]:
    """Return the text of an event or a whole reply, and why the reply ends with it, if it does."""
    try:
        data: Any = json.loads(event)
        if error := data.get("error"):
            message = str(error.get("message", error) if isinstance(error, dict) else error)
            raise RemoteError(f"reported an error ({clipped(message.replace(token, '…') if token else message, 200)})")
        choice = data["choices"][0] if data["choices"] else {}
        text = (choice.get("delta") or choice.get("message") or {}).get("content") or ""
        is_whole = "message" in choice and "delta" not in choice
        ending = choice.get("finish_reason") or ("stop" if is_whole else "")
        return text.encode(errors="replace").decode(), ending.lower()
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise RemoteError(_NONSENSE) from error
