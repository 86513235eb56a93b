"""Large routers keep all their routes, and a limit that is reached is named."""

import pytest

from repomap.resolve.current import route_table

EXPRESS = 'const express = require("express");\nconst app = express();\nfunction show() {}\n'
GO = 'package main\nimport "net/http"\nfunc show() {}\nfunc main() {\nmux := http.NewServeMux()\n%s\n}\n'
AXUM = "use axum::Router;\nfn show() {}\nfn app() -> Router {\nRouter::new()%s\n}\n"
DJANGO = "from django.urls import path\ndef show(request): ...\nurlpatterns = %s\n"


def repeated(template, count, separator="\n"):
    return separator.join(template.replace("#", str(at)).replace("+1", str(at + 1)) for at in range(count))


@pytest.fixture
def table_of(open_repo):
    return lambda files: open_repo(files)._session.answer(route_table)[:2]


LARGE = {
    "axum chain": ("main.rs", AXUM % repeated('.route("/r#", get(show))', 2500)),
    "Express chain": ("app.js", EXPRESS + "app" + repeated('.get("/r#", show)', 2500)),
    "else if": ("main.go", GO % repeated('if on(#) { mux.HandleFunc("/r#", show) }', 2500, " else\n")),
    "ternaries": ("app.js", EXPRESS + repeated('on(#) ? app.get("/r#", show) :', 2500) + " 0"),
    "alternatives": ("app.js", EXPRESS + repeated('app.get("/r#", show)', 2500, " ||\n")),
    "mounts": (
        "app.js",
        EXPRESS + 'const r = express.Router().get("/", show);\n' + repeated('app.use("/r#", r);', 2500),
    ),
    "one list": ("urls.py", DJANGO % ("[] + [" + repeated('path("r#", show),', 2500) + "]")),
    "sum of lists": ("urls.py", DJANGO % repeated('[path("r#", show)]', 2500, " + \\\n")),
}


@pytest.mark.parametrize("name", LARGE)
def test_every_route_of_a_large_router_is_found(table_of, name):
    routes, gaps = table_of(dict([LARGE[name]]))
    assert {route.url for route in routes} == {f"/r{at}" for at in range(2500)}
    assert {route.handler.symbol.name for route in routes} == {"show"}
    assert not gaps


def test_a_handler_is_found_behind_many_wrappers(table_of):
    wrappers = repeated("func wrap#(next http.Handler) http.Handler { return next }", 20)
    code = GO % ('mux.Handle("/a", ' + repeated("wrap#(", 20, "") + "show" + ")" * 21) + wrappers
    (route,), gaps = table_of({"main.go": code})
    assert (route.handler.symbol.name, len(route.middleware), gaps) == ("show", 20, [])


def test_routers_are_followed_through_many_files(table_of):
    router = 'const r = require("express").Router();\nr.{};\nmodule.exports = r;\n'
    files = {f"r{at:02}.js": router.format(f'use("/a", require("./r{at + 1:02}"))') for at in range(15)}
    routes, gaps = table_of(files | {"r15.js": router.format('get("/end", () => 1)')})
    assert ([route.url for route in routes], gaps) == (["/a" * 15 + "/end"], [])


def test_a_long_chain_on_something_else_is_no_gap(table_of):
    routes, gaps = table_of({"app.js": EXPRESS + "query()" + ".and(1)\n" * 500 + '.get(1);\napp.get("/a", show);'})
    assert ([route.url for route in routes], gaps) == (["/a"], [])


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (repeated("function g#(r) { g+1(r); }", 200) + " g0(app);", "calls and imports lead too deep"),
        (repeated("function g#(r) { g+1(r); g+1(r); }", 40) + " g0(app);", "calls and loops repeat too often"),
        ("let all = [show];" + "all = all + all;" * 20, "a list has over 50,000 items"),
        (
            repeated("const r# = express.Router();", 41) + repeated('r#.use(["/a", "/b"], r+1);', 40),
            "mounts repeat over 100,000 routes",
        ),
    ],
    ids=["depth", "steps", "list", "mounts"],
)
def test_a_limit_that_is_reached_is_a_gap(table_of, open_repo, code, cause):
    routes, gaps = table_of({"app.js": EXPRESS + 'app.get("/kept", show); ' + code})
    assert [route.url for route in routes] == ["/kept"]
    assert [(gap.path, gap.cause) for gap in gaps] == [("app.js", cause)]
    assert gaps[0].line >= 4
    assert cause in open_repo().status().warnings["app.js"]
