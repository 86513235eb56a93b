"""`repomap diagram --html` in a real browser with no network."""

import re

import pytest
from playwright.sync_api import expect

from editors.browser import chromium_page
from support import run, write_files

LAYERS = {
    "web/views.py": "from logic.orders import place\nfrom store.rows import save\n\n@app.get('/cart')\ndef cart(): ...",
    "logic/__init__.py": '"""Decides what an order may do."""\nLIMIT = 3\n',
    "logic/orders.py": "#\nfrom store.rows import save\n\ndef place(): ...",
    "store/rows.py": "def save(): ...\n\nif __name__ == '__main__':\n    save()\n",
    "tests/test_views.py": "import web.views\n\ndef test_cart(): ...",
}
TOPICS = ("invoice", "photo", "session", "route")


@pytest.fixture(scope="module")
def browser():
    with chromium_page(offline=True, viewport={"width": 900, "height": 600}) as page:
        yield page


@pytest.fixture
def open_page(browser, root, tmp_path):
    errors = []
    browser.on("pageerror", lambda error: errors.append(error))

    def open_page(files, *options):
        done = run(write_files(root, files), "diagram", "--html", tmp_path / "page.html", *options)
        assert done.returncode == 0, done.stderr
        browser.goto((tmp_path / "page.html").as_uri())
        return browser

    yield open_page
    assert errors == []


def box(page, key):
    return page.locator(f'.node[data-key="{key}"]')


def edges(page, kind=""):
    return {title.rpartition(",")[0] for title in page.locator(f".edge{kind}:not(.implied) title").all_text_contents()}


def smallest_label(page):
    return page.evaluate("""Math.min(...[...document.querySelectorAll("text")].map(
        (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))""")


def flat_folder(closing=""):
    """Four topics of ten files. The first two use each other, though no file comes back to itself."""
    files = {f"{t}_{n}.py": f"import {t}_{n + 1}\nimport {t}_9\n" for t in TOPICS for n in range(9)}
    files |= {f"{topic}_9.py": "def work(): ...\n" for topic in TOPICS}
    files["invoice_0.py"] += "import photo_8\n"
    files["photo_0.py"] += "import invoice_8\n"
    files["photo_8.py"] += closing
    return files


def test_layers_are_in_order_and_implied_edges_are_hidden(open_page):
    page = open_page(LAYERS)
    tops = [box(page, key).bounding_box()["y"] for key in ("tests", "web", "logic", "store")]
    assert tops == sorted(set(tops))
    assert edges(page) == {"tests → web", "web → logic", "logic → store"}
    box(page, "web").hover()
    expect(page.locator(".edge.implied")).to_be_visible()
    expect(page.locator("#card")).to_contain_text("Serves GET /cart")
    box(page, "logic").hover()
    expect(page.locator("#card")).to_contain_text(re.compile("Decides what an order may do.*Used most for place"))
    box(page, "store").hover()
    expect(page.locator("#card")).to_contain_text("Starts at main")
    expect(box(page, "web")).to_have_text("web · route")
    page.locator("#all-edges").check()
    assert "web → store" in edges(page)


def test_drill_down_imports_links_search_and_back(open_page, root):
    page = open_page(LAYERS)
    box(page, "logic").click()
    expect(page.locator("#deeper")).to_be_disabled()
    page.locator(".edge", has_text="logic/orders.py → store").press("Enter")
    link = page.locator("aside a", has_text="logic/orders.py:2")
    assert link.evaluate("link => link.href") == f"{(root / 'logic/orders.py').as_uri()}#L2"
    assert str(root) not in page.content()
    page.go_back()
    expect(box(page, "logic")).to_be_visible()
    page.locator("#search").fill("ROWS")
    page.keyboard.press("Enter")
    assert edges(page) == {"web → store/rows.py", "logic → store/rows.py"}


def test_an_empty_picture_is_explained_and_links_can_lead_to_the_web(open_page):
    page = open_page(LAYERS, "--focus", "tests", "--links", "https://example.invalid/blob/main")
    box(page, "tests/test_views.py").click()
    expect(page.locator("aside a").first).to_have_attribute(
        "href", "https://example.invalid/blob/main/tests/test_views.py"
    )
    page.go_back()
    page.locator("#tests").uncheck()
    expect(page.locator("#canvas")).to_contain_text("There are only tests here.")


def test_every_import_of_an_edge_is_listed(open_page):
    page = open_page(
        {f"{side}/m{n}.py": "import b.m0\n" if side == "a" else "x = 1" for side in "ab" for n in range(150)}
    )
    page.locator(".edge", has_text="a → b").press("Enter")
    expect(page.locator("aside li")).to_have_count(150)


@pytest.mark.parametrize(("closing", "red"), [("", 0), ("import invoice_0\n", 1)])
def test_a_flat_folder_is_grouped_and_only_a_real_cycle_is_red(open_page, closing, red):
    page = open_page(flat_folder(closing))
    labels = page.locator(".node.group text").all_text_contents()
    assert sorted(tuple(set(re.findall("[a-z]+", label))) for label in labels) == sorted((t,) for t in TOPICS)
    assert (page.locator(".edge").count(), len(edges(page, ".cycle"))) == (2, red)
    page.locator("#deeper").click()
    expect(page.locator(".node.file")).to_have_count(40)
    assert smallest_label(page) >= 11


def test_a_client_and_a_server_are_both_opened_and_only_a_loop_of_packages_is_red(open_page):
    files = {f"client/src/{part}/m{n}.js": "export function draw() {}" for part in "abc" for n in range(11)}
    files |= {f"server/{part}/m{n}.py": "def work(): ..." for part in ("api", "db", "http/tools") for n in range(11)}
    files["client/src/a/m0.js"] = "export const load = () => fetch('/cart')"
    files["server/api/m0.py"] = "import server.http.tools.m0\n\n@app.get('/cart')\ndef cart(): ..."
    files["server/http/start/run.py"] = "import server.api.m0"
    page = open_page(files)
    expect(page.locator(".key")).to_have_text(["client/src", "server"], use_inner_text=True)
    expect(page.locator(".edge.wire title")).to_have_text("client/src/a → server/api, 1 request")
    assert edges(page, ".cycle") == set()
    assert len(edges(open_page({"server/http/tools/m1.py": "import server.api.m1"}), ".cycle")) == 1


def test_the_direction_suits_the_window_and_the_colours_the_theme(open_page):
    page = open_page({f"m{n}.py": f"import m{n + 1}\n" for n in range(9)})
    for size, is_wide in (({"width": 1400, "height": 300}, True), ({"width": 400, "height": 900}, False)):
        page.set_viewport_size(size)
        page.wait_for_function("wide => (canvas.offsetWidth > canvas.offsetHeight) === wide", arg=is_wide)
    page.set_viewport_size({"width": 900, "height": 600})
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 29)")
