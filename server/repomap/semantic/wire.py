"""How clients reach the worker: lines of JSON over a private socket, whose address is in the cache folder."""

import json
import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from repomap.semantic.records import read_record

# Raise it when a message changes. A client replaces an older worker, and a worker refuses an older client's `sync`.
MESSAGE_VERSION = 5

CACHE_UNUSABLE = 3  # the exit status of a worker that cannot write its files

Message = dict[str, Any]


def worker_folder(cache_dir: Path) -> Path:
    """Return the folder of the worker's lock, which all versions share so that only one has the vectors open."""
    return cache_dir.resolve() / "worker-v1"


def address_file(cache_dir: Path) -> Path:
    return worker_folder(cache_dir) / "address"


class Channel:
    """One connection. Any thread may send; one thread receives."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._sending = threading.Lock()
        self._received = bytearray()
        if connection.family == socket.AF_INET:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, message: Message) -> None:
        """Send a message. A failure hangs up, so that only the receiving thread handles a lost peer."""
        line = json.dumps(message, separators=(",", ":")).encode() + b"\n"
        try:
            with self._sending:
                self._socket.sendall(line)
        except OSError:
            self.hang_up()

    def receive(self, max_bytes: int = 1 << 28) -> Message | None:
        """Return the next message, or None if the peer has gone or sent no JSON. After a TimeoutError, call again."""
        searched = 0
        try:
            while (end := self._received.find(b"\n", searched)) < 0:
                searched = len(self._received)
                if searched > max_bytes or not (block := self._socket.recv(1 << 16)):
                    return None
                self._received += block
            message = json.loads(self._received[:end])
        except TimeoutError:
            raise
        except (OSError, ValueError, RecursionError):
            return None
        del self._received[: end + 1]
        return message if isinstance(message, dict) else None

    def hang_up(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.hang_up()
        with self._sending:
            self._socket.close()


def is_outdated(cache_dir: Path) -> bool:
    """Return whether the address is that of a worker of an older version."""
    address = read_record(address_file(cache_dir))
    return address is not None and _version(address) < MESSAGE_VERSION


def connect(cache_dir: Path, timeout: float, min_version: int = 0) -> Channel | None:
    """Return a channel to the running worker, if there is one. `timeout` bounds each later send and receive."""
    address = read_record(address_file(cache_dir))
    if address is None or _version(address) < min_version or not _is_ours(address, cache_dir):
        return None
    connection = socket.socket(socket.AF_UNIX if "path" in address else socket.AF_INET)
    connection.settimeout(timeout)
    try:
        connection.connect(address.get("path") or ("127.0.0.1", address["port"]))
    except OSError:
        connection.close()
        return None
    channel = Channel(connection)
    channel.send({"token": address["token"]})
    return channel


def _version(address: Message) -> int:
    return int(address.get("version", 1))


def _is_ours(address: Message, cache_dir: Path) -> bool:
    """Return whether this cache's worker owns the address, which may be a copy or have outlived its worker."""
    try:
        if not os.path.samefile(address["cache"], cache_dir):
            return False
        if sys.platform != "win32" and "path" in address:
            return os.stat(address["path"]).st_uid == os.geteuid()
    except OSError:
        return False
    import psutil

    try:
        # A worker holds its port for as long as it lives. Asking whose the port is fails on some systems.
        return bool(psutil.Process(address["pid"]).create_time() == address.get("started"))
    except psutil.Error:
        return False


def ask(cache_dir: Path, method: str, timeout: float, min_version: int = 0, **params: Any) -> Message | None:
    """Send one request on a new connection, and return the reply, or None if no worker runs. Raises TimeoutError."""
    channel = connect(cache_dir, timeout, min_version)
    if channel is None:
        return None
    try:
        channel.send({"id": 0, "method": method, "params": params})
        while (message := channel.receive()) is not None and "id" not in message:
            pass
        return message
    finally:
        channel.close()
