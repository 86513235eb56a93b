"""The framing of LSP messages. pygls's own reader accepts one spelling of `Content-Length`, and is slower."""

import asyncio
import contextlib
import json
import os
import threading
from collections.abc import AsyncIterator
from typing import Any, BinaryIO


def take_stdin() -> int:
    """Return a private descriptor for standard input, and leave the null device in its place.

    On Windows, starting a child or loading a DLL can hang while a thread waits on the real one.
    """
    private = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return private


async def read_messages(descriptor: int) -> AsyncIterator[bytes]:
    """Yield the body of each message until the input ends. A thread reads, which works for any input on any system."""
    loop = asyncio.get_running_loop()
    bodies: asyncio.Queue[bytes | None] = asyncio.Queue()

    def pump() -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            with contextlib.suppress(OSError), open(descriptor, "rb") as stream:
                while (body := _read_body(stream)) is not None:
                    loop.call_soon_threadsafe(bodies.put_nowait, body)
            loop.call_soon_threadsafe(bodies.put_nowait, None)

    threading.Thread(target=pump, name="repomap-stdin", daemon=True).start()
    while (body := await bodies.get()) is not None:
        yield body


def write_message(output: BinaryIO, message: dict[str, Any]) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    output.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    output.flush()


def _read_body(stream: BinaryIO) -> bytes | None:
    length = None
    for line in stream:
        name, _, value = line.partition(b":")
        if name.strip().lower() == b"content-length" and value.strip().isdigit() and len(value) < 14:
            length = int(value)
        elif not line.strip() and length is not None:
            body = stream.read(length)
            return body if len(body) == length else None
    return None
