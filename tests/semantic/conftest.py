import json
import threading
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from repomap.semantic import SemanticClient, stop_worker
from semantic.passage_index import write_index


@pytest.fixture
def connect(settings, root):
    """connect(texts) writes the index and gives a client. Other keywords change the settings."""
    opened = []

    def connect(texts=None, *, root=root, finish=False, **changes):
        its_settings = replace(settings, **changes)
        if texts is not None:
            write_index(its_settings, root, texts)
        opened.append((SemanticClient(its_settings, root, finish=finish), its_settings))
        return opened[-1][0]

    yield connect
    for client, _ in opened:
        client.close()
    for its_settings in {its_settings.cache_dir: its_settings for _, its_settings in opened}.values():
        stop_worker(its_settings)


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


@pytest.fixture
def serve():
    """serve(respond) gives a loopback address and its requests. `respond` gives (status, body[, headers]).

    For None it hangs. With a `tls` context it speaks HTTPS.
    """
    servers, done = [], threading.Event()

    def serve(respond, tls=None):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                requests.append(request := Request(self.command, self.path, dict(self.headers), body))
                if (reply := respond(request)) is None:
                    done.wait()
                    return
                content = reply[1] if isinstance(reply[1], bytes) else json.dumps(reply[1]).encode()
                self.send_response(reply[0])
                for header in {"Content-Length": str(len(content)), **(reply[2] if reply[2:] else {})}.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(content)

            do_GET = do_HEAD = do_POST = answer

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}", requests

    yield serve
    done.set()
    for server in servers:
        server.shutdown()
        server.server_close()
