"""JSON requests to a server that the user named, with failures put in the user's terms."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from repomap.base.cancellation import on_cancel
from repomap.base.limits import MAX_FILE_BYTES
from repomap.base.settings import Endpoint

if TYPE_CHECKING:
    import httpx2
    from tenacity import RetryCallState

_T = TypeVar("_T")

_RATE_LIMIT_SECONDS = 120.0  # quotas are commonly counted by the minute
_FIRST_BACKOFF_SECONDS = 0.5


class RemoteError(Exception):
    """A failed request. Its text continues a sentence that names the server."""

    def __init__(self, text: str, status: int = 0) -> None:
        super().__init__(text)
        self.status = status


class RateLimitError(RemoteError):
    """The server asks to be tried later: after `delay` seconds, or for 0 at a time that it leaves open."""

    def __init__(self, text: str, status: int, delay: float) -> None:
        super().__init__(f"{text} and asks to wait {delay:.0f} s" if delay else text, status)
        self.delay = delay


class Remote:
    def __init__(self, endpoint: Endpoint, section: str, token_header: str = "") -> None:
        self._endpoint = endpoint
        self._section = section
        base, mark, query = endpoint.url.partition("?")
        self._base, self._query = base.rstrip("/"), mark + query
        scheme, _, rest = self._base.partition("://")
        self.address = f"{scheme}://{rest.rpartition('@')[2]}"  # without any password, or a key in the query
        self._headers = {"Content-Type": "application/json"}
        if endpoint.token:
            self._headers["Authorization"] = f"Bearer {endpoint.token}"
            if token_header := "api-key" if "api-version=" in query else token_header:  # Azure OpenAI's
                self._headers[token_header] = endpoint.token
        self._client: httpx2.Client | None = None

    def request(self, path: str, body: Any, read: Callable[[Any], _T], timeout: float | None = None) -> _T:
        """POST `body`, or GET if it is None, and return what `read` makes of the reply.

        A `timeout` also bounds the wait for a rate limit to pass.
        """
        import orjson

        seconds = min(timeout or self._endpoint.timeout, self._endpoint.timeout)
        with self._exchange(path, body, seconds, timeout or _RATE_LIMIT_SECONDS) as response:
            content = response.read()
        try:
            return read(orjson.loads(content))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise RemoteError(f"gave a reply that makes no sense here; check `{self._section}.url`") from error

    def events(self, path: str, body: Any) -> Iterator[str]:
        """POST `body`, and yield the data of each server-sent event; or the whole reply, if it has no events."""
        import httpx2

        seconds, start = self._endpoint.timeout, bytearray()

        def blocks(response: httpx2.Response, deadline: float) -> Iterator[bytes]:
            for block in response.iter_bytes():
                start.extend(block[: MAX_FILE_BYTES - len(start)])
                yield block
                if time.monotonic() > deadline:
                    raise RemoteError(f"did not finish within {seconds} s")

        with self._exchange(path, body, seconds, seconds) as response:
            headers = {"Content-Type": "text/event-stream"}  # not every server says so
            content = blocks(response, time.monotonic() + seconds)
            stream = httpx2.Response(200, headers=headers, content=content, request=response.request)
            data = ""
            for data in filter(None, (event.data for event in httpx2.EventSource(stream))):
                yield data
            if not data:
                yield start.decode(errors="replace")

    def close(self) -> None:
        if self._client:
            self._client.close()

    @contextmanager
    def _exchange(self, path: str, body: Any, timeout: float, longest_wait: float) -> Iterator["httpx2.Response"]:
        import httpx2
        from tenacity import Retrying, retry_if_exception_type, stop_before_delay

        retrying = Retrying(
            retry=retry_if_exception_type(RateLimitError),
            wait=_delay_before_retry,
            stop=stop_before_delay(longest_wait),
            sleep=_sleep_unless_cancelled,
            reraise=True,
        )
        try:
            with closing(retrying(self._send, path, body, timeout)) as response:
                yield response
        except httpx2.TimeoutException as error:
            raise RemoteError(f"did not reply within {timeout:g} s") from error
        except (httpx2.LocalProtocolError, UnicodeError) as error:  # their text would quote the token
            raise RemoteError(f"cannot be asked: `{self._section}.token` or `url` has a stray character") from error
        except (httpx2.ReadError, httpx2.RemoteProtocolError, httpx2.SSEError) as error:
            raise RemoteError(f"broke off its reply ({error})") from error
        except httpx2.ProxyError as error:
            raise RemoteError(f"cannot be reached through the proxy ({error})") from error
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            remedy = f"start it, or check `{self._section}.url`"
            if "certificate" in str(error).lower():
                remedy = "add its certificate authority to the system's, or name that file in SSL_CERT_FILE"
            raise RemoteError(f"cannot be reached ({error}); {remedy}") from error

    def _send(self, path: str, body: Any, timeout: float) -> "httpx2.Response":
        """Return a successful response, whose body is still to be read."""
        import orjson

        client = self._client = self._client or _new_client(self._base)
        method, url = "GET" if body is None else "POST", self._base + path + self._query
        content = None if body is None else orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
        request = client.build_request(method, url, content=content, headers=self._headers, timeout=timeout)
        response = client.send(request, stream=True)
        if not response.is_success:
            with closing(response):
                raise self._refusal(path, response)
        return response

    def _refusal(self, path: str, response: "httpx2.Response") -> RemoteError:
        status = response.status_code
        if status in (401, 403):
            return RemoteError(f"refused access (HTTP {status}); check `{self._section}.token`", status)
        text = response.read().decode(errors="replace")
        if self._endpoint.token:
            text = text.replace(self._endpoint.token, "…")
        detail = "".join(filter(str.isprintable, " ".join(text[:200].split())))
        message = f"answered HTTP {status} to {path} ({detail or response.reason_phrase})"
        if status == 429 or (status == 503 and "Retry-After" in response.headers):
            return RateLimitError(message, status, _seconds_until(response.headers.get("Retry-After", "")))
        return RemoteError(message, status)


def _new_client(url: str) -> "httpx2.Client":
    """Return a client with the environment's proxy and certificates. No proxy sees what is meant for this machine."""
    import httpx2

    try:
        return httpx2.Client(verify=httpx2.create_ssl_context(), trust_env=not _is_local(url))
    except OSError as error:
        raise RemoteError(f"cannot be asked: the certificates in SSL_CERT_FILE cannot be read ({error})") from error
    except (ValueError, httpx2.InvalidURL) as error:
        raise RemoteError(
            "cannot be asked: HTTP_PROXY, HTTPS_PROXY and ALL_PROXY must be http://, https:// or socks5:// addresses"
        ) from error


def _seconds_until(retry_after: str) -> float:
    """Return the delay that a Retry-After header asks for, or 0 if it is neither a number nor a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return 0.0


def _delay_before_retry(state: "RetryCallState") -> float:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, RateLimitError)
    return error.delay or _FIRST_BACKOFF_SECONDS * 2.0 ** (state.attempt_number - 1)


def _sleep_unless_cancelled(seconds: float) -> None:
    cancelled = threading.Event()
    with on_cancel(cancelled.set):
        cancelled.wait(seconds)


def _is_local(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return False
    return host in ("localhost", "::1") or (host.startswith("127.") and host.replace(".", "").isdecimal())
