"""Read the editor's messages on one thread. pygls's own reader hands every header line to a thread and back."""

import asyncio
import contextlib
import os
import threading

_BLOCK_BYTES = 1 << 16


class StdinReader(asyncio.StreamReader):
    """Create it inside the running loop. A thread works for pipes, files and terminals, on every system."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        arguments = descriptor, asyncio.get_running_loop()
        threading.Thread(target=self._pump, args=arguments, name="repomap-stdin", daemon=True).start()

    def _pump(self, descriptor: int, loop: asyncio.AbstractEventLoop) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            with contextlib.suppress(OSError):
                while block := os.read(descriptor, _BLOCK_BYTES):
                    loop.call_soon_threadsafe(self.feed_data, block)
            loop.call_soon_threadsafe(self.feed_eof)
