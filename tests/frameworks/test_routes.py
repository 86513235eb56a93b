"""Routes get their whole paths and their handlers, and requests find them."""

import re
from pathlib import Path

import pytest


def applications(file="applications.txt"):
    """Yield the name, the routes and the files of each application in a file of samples."""
    for section in (Path(__file__).parent / file).read_text("utf-8").split("##### ")[1:]:
        head, *parts = re.split(r"^=== (.*)\n", section, flags=re.MULTILINE)
        name, *routes = head.splitlines()
        yield pytest.param(routes, dict(zip(parts[::2], parts[1::2], strict=True)), id=name)


@pytest.mark.parametrize(("routes", "files"), list(applications()))
def test_routes_have_whole_paths_and_handlers(open_repo, routes, files):
    entries = open_repo(files).entries(kind="route").entries
    assert sorted(f"{entry.name} {entry.handler}" for entry in entries) == sorted(routes)


SHOP = {
    "app.js": """
        const app = require("express")();
        function item() {}
        function fresh() {}
        function drop() {}
        function page() {}
        app.get("/items/new", fresh);
        app.get("/items/:id", item);
        app.delete("/items/:id", drop);
        app.get("*", page);
        app.post("/orders", (request, response) => {
          response.send(1);
        });
    """
}


@pytest.mark.parametrize(
    ("request_", "line"),
    [
        ("GET /items/7", "function item"),
        ("/items/new", "function fresh"),
        ("GET /items/{id}", "function item"),
        ("DELETE https://shop.example.com/items/7?force=1", "function drop"),
        ("curl -X DELETE 'http://localhost:3000/items/7'", "function drop"),
        ('10.0.0.1 - - [10/Oct/2024:13:55:36 +0000] "DELETE /items/7 HTTP/1.1" 500 23 "-" "curl/8"', "function drop"),
        ('Started DELETE "/items/7" for ::1\nCompleted 500 Internal Server Error', "function drop"),
        ("https://shop.example.com/behind/proxy/items/new", "function fresh"),
        ("GET /anything/else", "function page"),
        ("/", "function page"),
        ("POST /orders", 'app.post("/orders"'),
    ],
)
def test_a_request_finds_its_handler_first(open_repo, request_, line):
    answer = open_repo(SHOP).where(request_, words_only=True)
    assert answer.found
    assert line in answer.hits[0].location.line_text
    assert answer.hits[0].why.startswith("serves ")


def test_the_handler_comes_before_the_line_that_spells_its_request(open_repo):
    files = {
        "server.go": 'package m\nfunc routes() {\n\tmux.HandleFunc("POST /api/v1/auth/refresh", Renew)\n}\n',
        "auth.go": "package m\nfunc Renew() {}\n",
    }
    repo, line = open_repo(files), '10.0.0.1 - - "POST /api/v1/auth/refresh HTTP/1.1" 500 23'
    structured = '{"level":"info","path":"/api/v1/auth/refresh","status":500,"method":"POST"}'
    for text in (
        "POST /api/v1/auth/refresh",
        "/api/v1/auth/refresh",
        "/auth/refresh",
        line,
        f"{line}\n{line}",
        structured,
    ):
        assert repo.where(text, words_only=True).hits[0].symbol == "Renew", text


def test_a_path_in_passing_does_not_lead_to_a_catch_all(open_repo):
    hits = open_repo(SHOP).where("why is /usr/lib/node missing for an item", words_only=True).hits
    assert hits
    assert not any(hit.why.startswith("serves ") for hit in hits)


def test_an_edit_to_a_prefix_changes_the_routes_of_another_file(open_repo):
    main = 'from fastapi import FastAPI\nimport items\nFastAPI().include_router(items.router, prefix="/{}")\n'
    items = 'from fastapi import APIRouter\nrouter = APIRouter()\n@router.get("/a")\ndef read(): ...\n'
    repo = open_repo({"main.py": main.format("v1"), "items.py": items})
    assert repo.symbols("read")[0].route == "GET /v1/a"
    repo.set_buffer("main.py", main.format("v2"))
    assert repo.symbols("read")[0].route == "GET /v2/a"


@pytest.mark.parametrize(
    "code",
    [
        "const a = express(), b = express.Router(); a.use('/a', b); b.use('/b', b); b.get('/x', f);",
        "const a = express(); function r(x) { r(x); r(x); } r(a); a.get('/x', f);",
        "const a = express(); let p = '/p';" + "p = p + p;" * 60 + "a.get('/x', f);",
        "const a = express(); a.get('/x', f);"
        + "".join(f"function g{n}(r) {{ g{n + 1}(r); g{n + 1}(r); g{n + 1}(r); }}" for n in range(40))
        + "g0(a);",
        "const a = express(); a.get('/x', f); a" + ".use(m)\n" * 2000,
    ],
    ids=["mounted in itself", "recursive", "doubling string", "tripling calls", "long chain"],
)
def test_code_without_end_is_read_in_bounds(open_repo, code):
    entries = open_repo({"app.js": f'import express from "express";\n{code}\n'}).entries().entries
    assert [entry.name.rpartition("/")[2] for entry in entries] == ["x"]


@pytest.mark.parametrize("url", ["/shop", "/shop/a/b/c/d/e"])
def test_a_route_with_many_optional_groups_is_matched(open_repo, url):
    code = 'const app = require("express")();\nfunction show() {}\napp.get("/shop{/:a}{/:b}{/:c}{/:d}{/:e}", show);\n'
    assert open_repo({"app.js": code}).where(f"GET {url}", words_only=True).hits[0].why.startswith("serves ")


def test_the_first_route_that_matches_is_the_one_that_runs(open_repo):
    views = "def by_name(request): ...\ndef own(request): ...\n"
    urls = 'from django.urls import path\n%surlpatterns = [path("%s/", by_name), path("me/", own)]\n'
    repo = open_repo({"urls.py": urls % (views, "<name>")})
    found = repo.entries("GET /me/")
    assert [entry.handler for entry in found.entries] == ["by_name"]
    assert "ANY /me/ (urls.py:4) fits too" in found.notice
    for narrower in ("<int:id>", "<year:when>"):
        repo.set_buffer("urls.py", urls % (views, narrower))
        assert [entry.handler for entry in repo.entries("GET /me/").entries] == ["own"]


def test_order_does_not_count_where_the_most_exact_route_runs(open_repo):
    code = (
        'from flask import Flask\napp = Flask("a")\n@app.get("/<a>")\ndef any_(): ...\n@app.get("/me")\ndef me(): ...'
    )
    assert [entry.handler for entry in open_repo({"app.py": code}).entries("GET /me").entries] == ["me"]


def test_a_trace_of_an_inherited_action_has_only_its_hooks(open_repo):
    code = """
        from rest_framework.routers import SimpleRouter
        class Keys(ModelViewSet):
            def get_queryset(self): ...
            def perform_create(self, serializer): ...
            def perform_destroy(self, key): ...
        SimpleRouter().register("keys", Keys)
    """
    steps = open_repo({"urls.py": code}).trace("DELETE /keys/1/").steps
    assert [step.symbol for step in steps] == ["Keys", "Keys.get_queryset", "Keys.perform_destroy"]


def test_middleware_is_cited_where_it_is_attached(open_repo):
    code = """const app = require("express")(), inner = require("express").Router();
        function log() {} function check() {} function own() {} function show() {}
        app.use(log);
        inner.get("/a", own, show);
        app.use("/in", check, inner);
    """
    steps = open_repo({"app.js": code}).trace("GET /in/a").steps
    assert [(step.symbol, step.line) for step in steps[1:]] == [("log", 3), ("check", 5), ("own", 4)]
