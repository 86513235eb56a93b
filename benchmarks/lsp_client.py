"""A blocking LSP client over stdio, for measuring a server from outside."""

import itertools
import json
import os
import shlex
import subprocess
import sysconfig
import time
from pathlib import Path
from typing import Any, Self

REPOMAP = str(Path(sysconfig.get_path("scripts")) / "repomap")
REPOMAP_SERVER = shlex.join([REPOMAP, "lsp"])


class Server:
    """One server process on one folder."""

    def __init__(self, root: Path, cache: Path, command: str = REPOMAP_SERVER) -> None:
        self.root = root.resolve()
        self._ids = itertools.count(1)
        self._started = time.perf_counter()
        self.process = subprocess.Popen(
            shlex.split(command),
            cwd=self.root,
            env=os.environ | {"REPOMAP_CACHE_DIR": str(cache.resolve())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def __enter__(self) -> Self:
        self.request("initialize", {"processId": os.getpid(), "rootUri": self.root.as_uri(), "capabilities": {}})
        self._send(method="initialized", params={})
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            self.request("shutdown", None)
            self._send(method="exit")
        self.process.communicate()

    @property
    def age(self) -> float:
        """Seconds since the process was started."""
        return time.perf_counter() - self._started

    def request(self, method: str, params: Any) -> Any:
        request_id = self.begin(method, params)
        while "method" in (message := self._receive()) or message["id"] != request_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message.get("result")

    def begin(self, method: str, params: Any) -> int:
        """Send a request without waiting for its reply, and return its id."""
        self._send(id=(request_id := next(self._ids)), method=method, params=params)
        return request_id

    def notify(self, method: str, params: Any) -> None:
        self._send(method=method, params=params)

    def where(self, query: str, limit: int = 10) -> Any:
        return self.request("repomap/where", {"query": query, "limit": limit})

    def symbols(self, query: str) -> Any:
        return self.request("workspace/symbol", {"query": query})

    def wait_for(self, *states: str) -> Any:
        while (status := self.request("repomap/status", {}))["state"] not in states:
            if status["state"] in ("degraded", "failed"):
                raise RuntimeError(f"{self.root.name} is {status['state']}: {status['message']}")
            time.sleep(min(0.5, max(0.02, self.age / 100)))
        return status

    def _send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self) -> Any:
        assert self.process.stdout
        headers = {}
        while line := self.process.stdout.readline().strip():
            name, _, value = line.partition(b":")
            headers[name.lower()] = value
        if not headers:
            raise EOFError("the server closed its output")
        return json.loads(self.process.stdout.read(int(headers[b"content-length"])))


def stop_worker(cache: Path) -> None:
    environment = os.environ | {"REPOMAP_CACHE_DIR": str(cache.resolve())}
    subprocess.run([REPOMAP, "stop"], env=environment, check=True, capture_output=True)
