"""JSON requests to a server that the user named, with failures put in the user's terms."""

from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from repomap.base.settings import Endpoint

_T = TypeVar("_T")


class RemoteError(Exception):
    """Its text continues a sentence that names the server."""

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
        import httpx
        import orjson

        timeout = min(timeout or self._endpoint.timeout, self._endpoint.timeout)
        method, url = "GET" if body is None else "POST", self._endpoint.url + path
        content = None if body is None else orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
        try:
            response = self._client.request(method, url, content=content, headers=self._headers, timeout=timeout)
        except httpx.TimeoutException as error:
            raise RemoteError(f"did not reply within {timeout:g} s") from error
        except (httpx.LocalProtocolError, UnicodeError) as error:  # their text would quote the token
            raise RemoteError(f"cannot be asked: `{self._section}.token` or `url` has a stray character") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RemoteError(f"cannot be reached ({error}); start it, or check `{self._section}.url`") from error
        status = response.status_code
        if status in (401, 403):
            raise RemoteError(f"refused access (HTTP {status}); check `{self._section}.token`", status)
        if not response.is_success:
            text = response.text.replace(self._endpoint.token, "…") if self._endpoint.token else response.text
            detail = "".join(filter(str.isprintable, " ".join(text[:200].split())))
            raise RemoteError(f"answered HTTP {status} to {path} ({detail or response.reason_phrase})", status)
        try:
            return read(orjson.loads(response.content))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise RemoteError(f"gave a reply that makes no sense here; check `{self._section}.url`") from error

    def close(self) -> None:
        self._client.close()


def _is_local(url: str) -> bool:
    """A proxy from the environment must not see what is meant for this machine."""
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return False
    return host in ("localhost", "::1") or host.startswith("127.")
