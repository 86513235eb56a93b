"""What sends requests. To add a client, add a row to `CLIENTS`."""

import enum
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from repomap.frameworks.clients.terms import Invocation
from repomap.frameworks.model import METHODS

Sending = Literal["request", "link", "navigation"]  # now; later, by a browser; among a front end's own pages

ADDRESS_BAR = "(location)"  # the made-up call for an assignment to `location.href`
QUERY_OF_ENDPOINT = "(query)"  # the same for what an endpoint's `query` returns in RTK Query


class Needs(enum.IntEnum):
    """What an argument must look like to count as a URL. The vaguer a client's name, the more."""

    NOTHING = 0  # so a request is listed even if its URL is not known
    WORD = 1
    SLASH = 2
    ROOT = 3  # it starts with a slash, an origin or a route's name


@dataclass(frozen=True, eq=False)
class Client:
    calls: Mapping[str, str]  # each name with the method that it sends, unless an option says otherwise
    receiver: str = ""  # a pattern for the name before the dot, in any case
    needs: Needs = Needs.NOTHING
    url_at: int | str = 0  # a position, or the keyword of an attribute
    method_at: int | None = None
    shape: str = "{}"  # of the URL, around the argument
    sending: Sending = "request"
    families: str = ""  # of languages; all if empty
    role: Literal["", "test", "code"] = ""  # of the files in which it counts
    has_options: bool = False  # an argument's `method` or `type` replaces the method


def _named(names: str, method: str = "GET") -> dict[str, str]:
    return dict.fromkeys(names.split(), method)


def _verbs(*spellings: str) -> dict[str, str]:
    return {
        each.format(verb=method.lower(), Verb=method.title()): method for each in spellings for method in METHODS[:-1]
    }


_VERBS = _verbs("{verb}") | _named("del delete_", "DELETE")
_CAPITALS = _verbs("{Verb}") | {"PostForm": "POST"}
_TEST_VERBS = _VERBS | _verbs("{verb}Json", "{verb}_json")
_ANYTHING = ".*"
_NO_FACTORY = "(?!rf$|.*factory$|mock).*"  # those only make a request, for a test to hand to a view
_LIBRARIES = r"axios|\$?https?|http_?client|ky|got|superagent|httpx|\$axios|httparty|faraday|restclient|httpoison"
_NAMED_AS_CLIENT = r".*(?:client|session|agent|request|fetch|instance|http|axios|browser|service|backend)\w*|req|rest"
_NAMED_AS_API = r"\$?_?api\w*|\w*api|\$?ajax|xhr|fetcher"
_GLOBAL = "|window|globalThis|self|document"
_PROVIDER = r"\w*dataProvider"
_SCRIPT = "javascript"

CLIENTS = (
    # Browsers, and the libraries of JavaScript
    Client(
        _named("fetch $fetch ofetch useFetch useLazyFetch axios ky got"), _GLOBAL, families=_SCRIPT, has_options=True
    ),
    Client(_named("fetchJson"), "|fetchUtils", has_options=True),
    Client(_named("fetch"), _ANYTHING, Needs.ROOT, has_options=True),
    Client(_named("EventSource WebSocket ReconnectingWebSocket webSocket"), families=_SCRIPT),
    Client(_named("useSWR useSWRImmutable"), needs=Needs.SLASH),
    Client({QUERY_OF_ENDPOINT: "GET"}, has_options=True),
    Client(_named("sendBeacon", "POST"), "navigator"),
    Client(_named("open", ""), _ANYTHING, Needs.SLASH, url_at=1, method_at=0, families=_SCRIPT),
    Client(_named("ajax get getJSON") | {"post": "POST"}, r"\$|jQuery", families=_SCRIPT, has_options=True),
    Client(_named("ajax", ""), "htmx", url_at=1, method_at=0),
    # The data providers of react-admin
    Client(_named("getList getMany getManyReference") | {"create": "POST"}, _PROVIDER, role="code"),
    Client(
        {"getOne": "GET"} | _named("update updateMany", "PUT") | _named("delete deleteMany", "DELETE"),
        _PROVIDER,
        shape="{}/…",
        role="code",
    ),
    Client(_named("useGetList useGetMany useGetManyReference") | {"useCreate": "POST"}, needs=Needs.WORD),
    Client(
        {"useGetOne": "GET"} | _named("useUpdate useUpdateMany", "PUT") | _named("useDelete useDeleteMany", "DELETE"),
        needs=Needs.WORD,
        shape="{}/…",
    ),
    # A method for each verb
    Client(_VERBS | _CAPITALS, _LIBRARIES),
    Client(_VERBS, "requests", families="python"),
    Client(_VERBS, _NAMED_AS_API, families=_SCRIPT),
    Client(_VERBS | _CAPITALS, _NAMED_AS_API, Needs.WORD),
    Client(_TEST_VERBS | _CAPITALS, f"(?={_NO_FACTORY})(?:{_NAMED_AS_CLIENT})", Needs.SLASH),
    Client(_named("post", "POST") | _named("patch", "PATCH"), f"(?=.){_NO_FACTORY}", Needs.ROOT),
    Client(_TEST_VERBS | _CAPITALS, _NO_FACTORY, Needs.ROOT, role="test"),
    Client(_verbs("{verb}"), _ANYTHING, Needs.ROOT, url_at=1, families="elixir", role="test"),
    # The method as an argument
    Client(_named("request stream", ""), f"requests|{_LIBRARIES}", url_at=1, method_at=0, families="python javascript"),
    Client(_named("request Request", ""), _ANYTHING, Needs.SLASH, url_at=1, method_at=0),
    Client(_named("json call generic", ""), _ANYTHING, Needs.ROOT, url_at=1, method_at=0, role="test"),
    Client(_named("NewRequest", ""), "http", url_at=1, method_at=0, role="code"),
    Client(_named("NewRequestWithContext", ""), "http", url_at=2, method_at=1, role="code"),
    # Tests of middleware make these up, so the shape keeps them from a route that takes any path.
    Client(_named("NewRequest", ""), "http", url_at=1, method_at=0, shape="…{}", role="test"),
    Client(_named("NewRequest", ""), "httptest", Needs.ROOT, url_at=1, method_at=0, shape="…{}"),
    Client(_named("NewRequestWithContext", ""), "http", url_at=2, method_at=1, shape="…{}", role="test"),
    Client(_named("NewRequestWithContext", ""), "httptest", Needs.ROOT, url_at=2, method_at=1, shape="…{}"),
    Client(_named("HttpRequestMessage", ""), url_at=1, method_at=0),
    Client(_named("request __request inject"), _ANYTHING, Needs.ROOT, families=_SCRIPT, has_options=True),
    Client(_named("request __request"), needs=Needs.ROOT, url_at=1, families=_SCRIPT, has_options=True),
    Client(_named("urlopen"), _ANYTHING, Needs.SLASH),
    # The JVM, .NET and Rust
    Client(_verbs("{verb}ForObject", "{verb}ForEntity", "{verb}ForLocation"), _ANYTHING),
    Client({"put": "PUT", "delete": "DELETE"}, r"\w*template", Needs.SLASH, families="jvm"),
    Client(_named("exchange", ""), r"\w*template", method_at=1),
    Client(_VERBS, "client", families="rust"),
    Client(_named("url", ""), ".+", Needs.SLASH, families="jvm"),
    Client(_named("uri", ""), ".+", Needs.SLASH, families="jvm rust"),  # a builder, whose chain names the method
    Client(
        _verbs("{Verb}Async", "{Verb}AsJsonAsync", "{Verb}FromJsonAsync", "{Verb}StringAsync", "{Verb}StreamAsync"),
        _ANYTHING,
        Needs.SLASH,
    ),
    # Browsers under test
    Client(_named("goto visit"), _ANYTHING, Needs.SLASH, role="test"),
    Client(_named("open"), _NAMED_AS_CLIENT, Needs.ROOT, role="test", has_options=True),
    Client(_named("assertRedirects"), "self", Needs.ROOT, url_at=1, role="test"),  # it fetches the target
    # Forms and links
    Client(_named("form Form"), url_at="action", has_options=True),
    *(Client({"(tag)": method}, needs=Needs.WORD, url_at=f"hx-{verb}") for verb, method in _verbs("{verb}").items()),
    Client(_named("(tag)", "POST"), needs=Needs.WORD, url_at="formaction", has_options=True),
    Client(_named("(tag)"), needs=Needs.ROOT, url_at="href", sending="link"),
    Client(_named("(tag)"), needs=Needs.ROOT, url_at="src", sending="link"),
    Client(_named("(tag)"), needs=Needs.ROOT, url_at="to", sending="navigation"),
    Client(_named(f"{ADDRESS_BAR} open"), _GLOBAL, Needs.SLASH, sending="link", families=_SCRIPT),
    Client(_named("assign replace"), "location", Needs.SLASH, sending="link"),
    Client(_named("push replace navigate navigateByUrl"), r"\$?router|history", Needs.ROOT, sending="navigation"),
    Client(_named("navigate navigateTo goto redirect"), "", Needs.ROOT, sending="navigation", families=_SCRIPT),
    # A server's redirects
    Client(_named("Redirect"), "http", Needs.ROOT, url_at=2, sending="link"),
    Client(_named("Redirect redirect"), ".+", Needs.ROOT, url_at=1, sending="link"),
    Client(
        _named("redirect Redirect redirect_to sendRedirect respondRedirect LocalRedirect RedirectResponse")
        | _named("HttpResponseRedirect HttpResponsePermanentRedirect"),
        _ANYTHING,
        Needs.ROOT,
        sending="link",
        role="code",
    ),
)

# The calls that make a client, by their names with and without a receiver, and the keywords for its base URL.
FACTORIES = re.compile(
    r"(?:axios|ky|got|ofetch|\$fetch)\.(?:create|extend)|(?:httpx\.|\.)(?:Async)?Client|requests\.Session|Faraday\.new"
    r"|\w*\.(?:ClientSession|TestClient|test_client)"
)
BASE_KEYWORDS = ("baseURL", "baseUrl", "base_url", "prefixUrl", "base_uri", "url")
URL_KEYWORDS = ("url", "uri", "path")
MADE_CLIENT = Client(_VERBS)
CALLED_CLIENT = Client(_named("request"), has_options=True)  # the same, as in `api(url, options)`

_BY_NAME: defaultdict[str, list[tuple[Client, re.Pattern[str]]]] = defaultdict(list)
for _client in CLIENTS:
    for _name in _client.calls:
        _BY_NAME[_name].append((_client, re.compile(_client.receiver, re.IGNORECASE)))


def clients_for(call: Invocation, family: str, *, is_test: bool) -> Iterator[tuple[Client, str]]:
    """Yield the rows that a call may be meant by, each with its method. A tag is a call with keywords."""
    if call.name not in _BY_NAME and not call.arguments.pairs:
        return
    rows = [
        (each, call.name) for each, receiver in _BY_NAME.get(call.name, ()) if receiver.fullmatch(call.receiver_name)
    ]
    if call.arguments.pairs and family in (_SCRIPT, "php"):
        rows += ((each, "(tag)") for each, _ in _BY_NAME["(tag)"])
    for client, name in rows:
        has_url = isinstance(client.url_at, int) or any(key == client.url_at for key, _ in call.arguments.pairs)
        if (
            has_url
            and client.role in ("", "test" if is_test else "code")
            and (not client.families or family in client.families.split())
        ):
            yield client, client.calls[name]
