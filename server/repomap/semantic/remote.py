"""JSON requests to a server that the user named, with failures put in the user's terms."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from repomap.base.settings import Endpoint

if TYPE_CHECKING:
    import httpx

_T = TypeVar("_T")


class RemoteError(Exception):
    """A failed request. Its text continues a sentence that names the server."""

    def __init__(self, text: str, status: int = 0) -> None:
        super().__init__(text)
        self.status = status


class Remote:
    def __init__(self, endpoint: Endpoint, section: str, token_header: str = "") -> None:
        import httpx

        self._endpoint = endpoint
        self._section = section
        scheme, _, rest = endpoint.url.partition("://")
        self.address = f"{scheme}://{rest.rpartition('@')[2]}"  # without any password
        self._headers = {"Content-Type": "application/json"}
        if endpoint.token:
            self._headers["Authorization"] = f"Bearer {endpoint.token}"
            if token_header:
                self._headers[token_header] = endpoint.token
        self._client = httpx.Client(trust_env=not _is_local(endpoint.url))

    def request(self, path: str, body: Any, read: Callable[[Any], _T], timeout: float | None = None) -> _T:
        """POST `body`, or GET if it is None, and return what `read` makes of the reply."""
        import orjson

        with self._exchange(path, body, min(timeout or self._endpoint.timeout, self._endpoint.timeout)) as response:
            content = response.read()
        try:
            return read(orjson.loads(content))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise RemoteError(f"gave a reply that makes no sense here; check `{self._section}.url`") from error

    def lines(self, path: str, body: Any) -> Iterator[str]:
        """POST `body`, and yield the reply's lines as they come, until the timeout has passed in all."""
        deadline = time.monotonic() + self._endpoint.timeout
        with self._exchange(path, body, self._endpoint.timeout) as response:
            unfinished = b""
            for block in response.iter_bytes():
                *complete, unfinished = (unfinished + block).split(b"\n")
                yield from (line.decode(errors="replace").removesuffix("\r") for line in complete)
                if time.monotonic() > deadline:
                    raise RemoteError(f"did not finish within {self._endpoint.timeout} s")
            if unfinished:
                yield unfinished.decode(errors="replace")

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _exchange(self, path: str, body: Any, timeout: float) -> Iterator["httpx.Response"]:
        import httpx
        import orjson

        method, url = "GET" if body is None else "POST", self._endpoint.url + path
        content = None if body is None else orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
        try:
            with self._client.stream(method, url, content=content, headers=self._headers, timeout=timeout) as response:
                if not response.is_success:
                    raise self._refusal(path, response)
                yield response
        except httpx.TimeoutException as error:
            raise RemoteError(f"did not reply within {timeout:g} s") from error
        except (httpx.LocalProtocolError, UnicodeError) as error:  # their text would quote the token
            raise RemoteError(f"cannot be asked: `{self._section}.token` or `url` has a stray character") from error
        except (httpx.ReadError, httpx.RemoteProtocolError) as error:
            raise RemoteError(f"broke off its reply ({error})") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RemoteError(f"cannot be reached ({error}); start it, or check `{self._section}.url`") from error

    def _refusal(self, path: str, response: "httpx.Response") -> RemoteError:
        status = response.status_code
        if status in (401, 403):
            return RemoteError(f"refused access (HTTP {status}); check `{self._section}.token`", status)
        text = response.read().decode(errors="replace")
        if self._endpoint.token:
            text = text.replace(self._endpoint.token, "…")
        detail = "".join(filter(str.isprintable, " ".join(text[:200].split())))
        return RemoteError(f"answered HTTP {status} to {path} ({detail or response.reason_phrase})", status)


def _is_local(url: str) -> bool:
    """A proxy from the environment must not see what is meant for this machine."""
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return False
    return host in ("localhost", "::1") or (host.startswith("127.") and host.replace(".", "").isdecimal())
