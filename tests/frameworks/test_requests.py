"""A string is a request only where it flows into something that sends it."""

import pytest

ROUTES = [
    ("get", "/api/items", "items"),
    ("post", "/api/items", "add"),
    ("get", "/api/items/{id}", "item"),
    ("put", "/api/items/{id}", "change"),
    ("delete", "/api/items/{id}", "remove"),
    ("get", "/api/items/{id}/notes", "notes"),
    ("get", "/api/tags", "tags"),
    ("get", "/api/tags/{id}/notes", "tag_notes"),
]
APP = "from fastapi import FastAPI\napp = FastAPI()\n" + "".join(
    f'@app.{verb}("{url}")\ndef {name}(): ...\n' for verb, url, name in ROUTES
)
HANDLERS = {f"{verb.upper()} {url}": name for verb, url, name in ROUTES}

# Each line that sends a request ends in `=> HANDLER`, or in `=> ?` if it is to be listed as unresolved.
CLIENTS = {
    "web/plain.ts": """
        const API = "/api";
        fetch(`${API}/items`); // => items
        fetch(API + "/items/" + id, { headers: auth(), method: "PUT" }); // => change
        axios.post(`${config.get("url")}api/items`, body); // => add
        axios({ method: "delete", url: "/api/items/1" }); // => remove
        $.ajax({ url: "/api/items", type: "POST" }); // => add
        ky.get("http://shop:8000/api/tags"); // => tags
        fetch(`/api/items${query}`); // => items
        fetch(many ? "/api/items" : "/api/tags"); // => items tags
        const paths = { one: (id) => `/api/items/${id}` };
        http.del(paths.one(3)); // => remove
        dataProvider.getOne("items", { id }); // => item
        window.location.href = "/api/tags"; // => tags
        fetch(somewhere); // => ?
        fetch("/api/refunds"); // => ?
        fetch(`${thing.address}/notes`); // => ?
        fetch("https://api.example.com/api/items");
        cache.get("/api/items");
        history.push("/api/items");
        if (path.startsWith("/api/tags")) console.log("/api/items");
    """,
    "web/same_line.js": 'import a from "a"; fetch("/api/tags"); // => tags\n',
    "web/made.ts": 'import axios from "axios";\nexport const shop = axios.create({ baseURL: "/api/tags" });\n',
    "web/wrapper.ts": """
        export function send(path, options = {}) {
          return fetch(`/api/${path}`.trim(), { ...options, credentials: "include" }); // => ?
        }
        export const load = (url) => fetch(url);
    """,
    "web/callers.tsx": """
        import { shop } from "./made";
        import { load, send } from "./wrapper";
        shop.get(`${id}/notes`); // => tag_notes
        send("items", { method: "POST" }); // => add
        load("/api/tags"); // => tags
        export function Row({ id }) {
          const url = `/api/items/${id}`;
          return <b onClick={() => load(url)} />; // => item
        }
        export const form = <form method="post" action="/api/items" />; // => add
    """,
    "web/base.ts": """
        export abstract class Resource {
          constructor(protected name: string) {}
          protected address(id = null, action = null) {
            let url = `/api/${this.name}/`;
            if (id !== null) url += `${id}/`;
            if (action) url += action;
            return url;
          }
          list() { return this.http.get(this.address()); } // => ?
        }
    """,
    "web/tags.ts": """
        import { Resource } from "./base";
        export class Tags extends Resource {
          constructor() { super("tags"); }
          notes(id) { return this.http.get(this.address(id, "notes")); } // => tag_notes
        }
        export function show(tags: Tags) {
          tags.list(); // => tags
          tags.notes(1);
        }
    """,
    "web/tags.spec.ts": """
        import { Tags } from "./tags";
        it("lists", () => {
          new Tags().list();
          controller.expectOne("/api/tags");
        });
    """,
    "web/Item.vue": """
        <template>
          <a :href="`/api/items/${id}`">one</a> <!-- => item -->
          <router-link to="/api/tags" />
        </template>
    """,
    "templates/page.html": """
        <form method="post" action="/api/items"></form> <!-- => add -->
        <b hx-delete="/api/items/{{ item.id }}"></b> <!-- => remove -->
        <p title="/api/tags">
        <script>
          fetch("/api/items/{{ item.id }}/notes"); // => notes
        </script>
    """,
    "sync.py": """
        import httpx, requests
        class Shop:
            def __init__(self):
                self.client = httpx.Client(base_url="http://localhost/api")
            def tags(self):
                return self.client.get("tags")  # => tags
        def change(id):
            requests.request("PUT", "%s/api/items/%d" % (host(), id))  # => change
            open("/api/items")
    """,
    "tests/test_items.py": """
        def fetch(client, what):
            return client.get(f"/api/{what}")  # => ?
        def test_later(client):
            url = "/api/items"
            client.post(url)  # => add
            assert client.last == "/api/tags"
        def test_helper(client):
            fetch(client, "tags")  # => tags
        @pytest.mark.parametrize("url", ["/api/items/1/notes"])  # => notes
        def test_cases(client, url):
            client.get(url)
    """,
    "tests/test_plugin.py": """
        def test_own(app, client):
            @app.get("/api/tags")
            def own(): ...
            client.get("/api/tags")
    """,
    "sync.go": """
        package sync
        func Remove(id int) {
            http.NewRequest(http.MethodDelete, fmt.Sprintf("%s/api/items/%d", base, id), nil) // => remove
        }
    """,
    "Sync.java": """
        class Sync {
          static final String ITEMS = "/api/items";
          void run() {
            rest.getForObject(ITEMS + "/{id}", Item.class, 1); // => item
            web.post().uri(ITEMS).retrieve(); // => add
          }
        }
    """,
    "Sync.cs": 'class Sync { void Run() { http.PutAsJsonAsync($"api/items/{id}", item); } } // => change\n',
    "sync.rs": 'fn run() { client.get(format!("{}/api/tags", base)).send(); } // => tags\n',
}


def requests_of(repo):
    entries = repo.entries()
    found = {(each.path, each.line, "?") for each in entries.unserved}
    for entry in entries.entries:
        found |= {(each.path, each.line, HANDLERS[entry.name]) for each in (*entry.requested_by, *entry.tested_by)}
    return found


def test_each_request_reaches_its_handler_and_nothing_else_does(open_repo):
    expected = {
        (path, line, handler)
        for path, text in CLIENTS.items()
        for line, code in enumerate(text.lstrip("\n").split("\n"), 1)
        for mark in ("// => ", "# => ", "<!-- => ")
        for handler in code.partition(mark)[2].removesuffix("-->").split()
    }
    assert requests_of(open_repo({"app.py": APP} | CLIENTS)) == expected


def test_a_request_follows_an_edit_to_a_constant_in_another_file(open_repo):
    page = 'import { URL } from "./urls";\nfetch(URL);\n'
    repo = open_repo({"app.py": APP, "page.js": page, "urls.js": "export const URL = 1;\n"})
    assert requests_of(repo) == {("page.js", 2, "?")}
    for name in ("items", "tags"):
        repo.set_buffer("urls.js", f'export const URL = "/api/{name}";\n')
        assert requests_of(repo) == {("page.js", 2, name)}


@pytest.mark.parametrize(
    "code",
    [
        "function f() { let u = '/a';\n" + "u = u + u;\n" * 200 + "fetch(u); }",
        "const a = b, b = a;\nfetch(a);",
        "function url(x) { return url(x + '/a') + url(x); }\nfetch(url('/'));",
        "const get = (url) => get(url + '/a') || get(url);\nget('/b'); fetch(c);",
        "const o = { ...o, ...o };\nfetch(c, o);",
        "fetch('/a'" + " + b\n" * 3_000 + ");",
    ],
    ids=["doubling", "circular constants", "recursive helper", "recursive wrapper", "circular options", "long sum"],
)
def test_a_url_that_has_no_end_is_unresolved(open_repo, code):
    assert {handler for _, _, handler in requests_of(open_repo({"app.py": APP, "page.js": code}))} == {"?"}


def test_the_tests_of_a_front_end_are_not_those_of_the_handler(open_repo):
    files = {
        "app.py": APP,
        "web/tags.ts": 'export function tags() {\n  return http.get("/api/tags");\n}\n',
        "web/tags.spec.ts": 'import { tags } from "./tags";\nit("lists", () => {\n  tags();\n});\n',
        "tests/test_tags.py": 'def test_tags(client):\n    client.get("/api/tags")\n',
    }
    assert [row.path for row in open_repo(files).impact("app.py::tags", tests=True).tests] == ["tests/test_tags.py"]


def test_a_name_without_its_blueprint_and_with_more_of_a_path(open_repo):
    files = {
        "app.py": """
            from flask import Blueprint, Flask
            shop = Blueprint("shop", __name__)
            @shop.get("/api/")
            def root(): ...
            @shop.get("/api/tags")
            def tags(): ...
            Flask("a").register_blueprint(shop)
        """,
        "templates/a.html": """<script>\nfetch("{{ url_for('.root') }}tags?page=2");\n</script>\n""",
    }
    requested = {entry.name: [each.line for each in entry.requested_by] for entry in open_repo(files).entries().entries}
    assert requested["GET /api/tags"] == [2]


def test_a_url_in_a_php_property(open_repo):
    code = "<?php\nclass TagsTest extends TestCase {\n  protected string $base = '/api/tags';\n"
    code += "  public function test_it() { $this->getJson($this->base . '/3/notes'); }\n}"
    repo = open_repo({"app.py": APP, "tests/TagsTest.php": code})
    assert [entry.handler for entry in repo.entries().entries if entry.tested_by] == ["tag_notes"]


def test_a_request_in_code_goes_to_the_first_route_that_takes_it(open_repo):
    app = APP + '@app.get("/api/items/new")\ndef shadowed(): ...\n'
    repo = open_repo({"app.py": app, "page.js": 'fetch("/api/items/new");'})
    assert [entry.handler for entry in repo.entries().entries if entry.requested_by] == ["item"]
