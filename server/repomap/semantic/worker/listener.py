"""The worker's socket, and the file that tells clients where it is."""

import os
import secrets
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from repomap.semantic.records import read_record, write_record
from repomap.semantic.wire import MESSAGE_VERSION, Channel, address_file, worker_folder

_MAX_SOCKET_PATH_BYTES = 100  # macOS allows 103, Linux 107
_TEMPORARY_PREFIX = "repomap-socket-"


class Listener:
    """A Unix socket in a private folder or, where there are none, a loopback port. Either way a token is required."""

    def __init__(self, cache_dir: Path, lock_file: Path) -> None:
        self._address_file = address_file(cache_dir)
        self._address: dict[str, Any] = {
            "pid": os.getpid(),
            "cache": str(cache_dir),
            "token": secrets.token_hex(16),
            "version": MESSAGE_VERSION,
        }
        _remove_socket(read_record(self._address_file) or {})
        held = [lock_file]
        if sys.platform != "win32" and hasattr(socket, "AF_UNIX"):
            path = _socket_path(cache_dir)
            path.unlink(missing_ok=True)
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.bind(str(path))
            self._socket.listen(128)
            self._address["path"] = str(path)
            held.append(path)
        else:
            self._socket = socket.create_server(("127.0.0.1", 0))
            self._address |= {"port": self._socket.getsockname()[1], "started": psutil.Process().create_time()}
        self._inodes = {path: path.stat().st_ino for path in held}
        write_record(self._address_file, self._address)

    def accept(self) -> Channel:
        return Channel(self._socket.accept()[0])

    def authenticate(self, channel: Channel) -> bool:
        token = (channel.receive(max_bytes=1024) or {}).get("token")
        return isinstance(token, str) and token.isascii() and secrets.compare_digest(token, self._address["token"])

    def keep_reachable(self) -> bool:
        """Restore a damaged address. False if the lock or socket was deleted: another worker may then take over."""
        if not self._in_place():
            return False
        if read_record(self._address_file) != self._address:
            with suppress(OSError):
                write_record(self._address_file, self._address)
        return True

    def close(self) -> None:
        in_place = self._in_place()
        if in_place:
            with suppress(OSError):
                self._address_file.unlink()
        if in_place or _is_temporary(self._address):
            _remove_socket(self._address)

    def _in_place(self) -> bool:
        try:
            return all(path.stat().st_ino == inode for path, inode in self._inodes.items())
        except OSError:
            return False


def _socket_path(cache_dir: Path) -> Path:
    path = worker_folder(cache_dir) / "socket"
    if len(os.fsencode(path)) <= _MAX_SOCKET_PATH_BYTES:
        return path
    parent = tempfile.gettempdir()
    if len(os.fsencode(parent)) > _MAX_SOCKET_PATH_BYTES - 40:
        parent = "/tmp"
    return Path(tempfile.mkdtemp(prefix=_TEMPORARY_PREFIX, dir=parent)) / "socket"


def _is_temporary(address: dict[str, Any]) -> bool:
    return Path(address.get("path", "")).parent.name.startswith(_TEMPORARY_PREFIX)


def _remove_socket(address: dict[str, Any]) -> None:
    """Delete the socket unless it answers: a copied cache folder may name that of a worker that still runs."""
    if "path" not in address:
        return
    with suppress(OSError), socket.socket(socket.AF_UNIX) as probe:
        if address["pid"] == os.getpid() or probe.connect_ex(address["path"]):
            Path(address["path"]).unlink(missing_ok=True)
            if _is_temporary(address):
                Path(address["path"]).parent.rmdir()
