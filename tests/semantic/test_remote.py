"""Rate limits, proxies and certificates, which all three kinds of server share."""

import json
import os
import socketserver
import ssl
import threading
from contextlib import closing
from email.utils import formatdate
from time import time

import pytest
import trustme

from repomap.base.cancellation import Cancellation, Cancelled
from repomap.base.settings import Endpoint
from repomap.semantic import remote
from repomap.semantic.remote import Remote, RemoteError


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def ask(url, **options):
    with closing(Remote(Endpoint(url, **options), "team")) as server:
        return server.request("/ask", {}, dict)


def test_a_rate_limit_is_waited_out(serve, monkeypatch):
    monkeypatch.setattr(remote, "_sleep_unless_cancelled", (waits := []).append)
    replies = [
        (429, b""),
        (429, b"", {"Retry-After": "soon"}),
        (429, b"", {"Retry-After": "10"}),
        (503, b"", {"Retry-After": formatdate(time() + 100, usegmt=True)}),
        (200, {"fine": True}),
    ]
    assert ask(serve(lambda _: replies.pop(0))[0], timeout=10) == {"fine": True}
    assert waits == [0.5, 1, 10, pytest.approx(70, abs=30)]


def test_a_long_wait_is_reported_and_a_short_one_can_be_cancelled(serve):
    url, requests = serve(lambda _: (429, b"quota", {"Retry-After": "3600"}))
    with pytest.raises(RemoteError, match=r"HTTP 429 to /ask \(quota\) and asks to wait 3600 s"):
        ask(url)
    assert len(requests) == 1

    cancellation = Cancellation()
    url, requests = serve(lambda _: cancellation.cancel() or (429, b"", {"Retry-After": "100"}))
    with pytest.raises(Cancelled):
        cancellation.run(lambda: ask(url))
    assert len(requests) == 1


def test_a_query_stays_after_the_path(serve):
    url, requests = serve(lambda _: (200, {}))
    ask(f"{url}/deployments/small/?api-version=2024-10-21", token="ours")
    assert (requests[0].path, requests[0].headers["api-key"]) == (
        "/deployments/small/ask?api-version=2024-10-21",
        "ours",
    )


def test_a_companys_certificate_authority(serve, monkeypatch, tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    url, _ = serve(lambda _: (200, {"fine": True}), tls)
    with pytest.raises(RemoteError, match="add its certificate authority"):
        ask(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "company.pem"))
    with pytest.raises(RemoteError, match="SSL_CERT_FILE cannot be read"):
        ask(url)
    authority.cert_pem.write_to_path(tmp_path / "company.pem")
    assert ask(url) == {"fine": True}


class SocksProxy(socketserver.StreamRequestHandler):
    """Speaks SOCKS5, then answers in the server's place with the host that it was asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        host = self.rfile.read(self.rfile.read(5)[4] + 2)[:-2]
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        while self.rfile.readline().strip():
            pass
        self.rfile.read(len("{}"))
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps({"host": host.decode()}).encode())


def test_a_socks_proxy_is_used_but_not_for_this_machine(serve, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), SocksProxy) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        assert ask(serve(lambda _: (200, {"direct": True}))[0]) == {"direct": True}
        assert ask("http://store.invalid") == {"host": "store.invalid"}
    monkeypatch.setenv("ALL_PROXY", "gopher://127.0.0.1:1")
    with pytest.raises(RemoteError, match="ALL_PROXY must be"):
        ask("http://store.invalid")
