"""A front end's pages are entry points, and a browser's URL finds them."""

import pytest

from frameworks.test_routes import applications


@pytest.mark.parametrize(("pages", "files"), list(applications("pages.txt")))
def test_pages_have_whole_paths_and_components(open_repo, pages, files):
    entries = open_repo(files).entries(kind="page").entries
    assert sorted(f"{entry.name} {entry.handler}" for entry in entries) == sorted(pages)


SITE = {
    "server.js": """
        const app = require("express")();
        function data() {}
        function shell() {}
        app.get("/api/logs/:day", data);
        app.get("*", shell);
    """,
    "main.js": """
        function draw() {}
        function Log() { draw(); }
        function Lost() {}
        createHashRouter([{ path: "/logs/:day", Component: Log }, { path: "*", Component: Lost }]);
    """,
}


def test_a_url_finds_its_page_and_a_request_its_route(open_repo):
    repo = open_repo(SITE)
    for url, handler in {
        "https://example.com/logs/3?full=1": "Log",
        "http://localhost:8000/app/#/logs/3": "Log",
        "https://example.com/app/logs/3": "Log",
        "https://example.com/api/logs/3": "data",
        "GET /elsewhere": "shell",
    }.items():
        assert [entry.handler for entry in repo.entries(url).entries] == [handler], url
        assert repo.where(url, words_only=True).hits[0].symbol == handler, url
    assert [step.symbol for step in repo.trace("https://example.com/logs/3").steps] == ["Log", "draw"]


def test_only_the_pages_that_a_server_knows_are_routes(open_repo):
    repo = open_repo(SITE | {"www/package.json": '{"dependencies": {"nuxt": "3"}}', "www/pages/help.vue": "<p />"})
    assert [entry.name for entry in repo.entries(kind="route").entries] == ["GET /api/logs/:day", "GET /*", "GET /help"]
    assert [entry.name for entry in repo.entries(kind="page").entries] == ["/help", "/logs/:day", "/*"]
    assert len(repo.entries().entries) == 5


@pytest.mark.parametrize(
    "code",
    [
        'const all = [{ path: "a", Component: Page, children: all }]; createBrowserRouter(all);',
        'const A = () => <Routes><Route path="a/*" element={<A />} /><Route path="b" element={<Page />} /></Routes>;',
        'const L = wrap(L); <><Route path="a" element={<Page />} /><Route path={[]} element={L} /><Route /></>',
    ],
    ids=["its own child", "its own element", "its own wrapper"],
)
def test_routes_in_a_circle_are_read_in_bounds(open_repo, code):
    entries = open_repo({"app.jsx": f"function Page() {{}}\n{code}\n"}).entries(kind="page").entries
    assert "Page" in {entry.handler for entry in entries}
