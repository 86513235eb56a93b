"""An edit resolves only the files that it concerns, and leaves the graph that a fresh index would have."""

import gc
import random
import weakref

import pytest

from graph.test_agreement import CHARGE, random_module, random_project
from repomap import RepoMap, Settings
from repomap.graph.file_graph import file_graph
from repomap.resolve.current import entry_points, graph_of, route_table
from repomap.resolve.producers import file as producer
from support import words_only, write_files

APP = "from flask import Flask\nfrom shop import views\napp = Flask(__name__)\napp.add_url_rule('{}', 'a', views.{})\n"
CONFIG = '{"compilerOptions": {"paths": {"lib": ["./%s.ts"]}}}'
VERSIONS = {
    "shop/app.py": [APP.format("/cart", "cart"), APP.format("/bill", "cart"), APP.format("/cart", "bill"), "x = 1\n"],
    "shop/views.py": ["def cart(): ...\ndef bill(): ...\n", "\ndef bill(): ...\n", "from shop.more import cart\n"],
    "shop/more.py": ["def cart(): ...\n", "@cli.command()\ndef cart(): ...\n", "def main(): ...\n", None],
    "shop/names.py": [
        "def show():\n    render_template('page.html')\n",
        "A = 'shop.views.bill'\n",
        "\nA = 'shop.more.cart'\n",
    ],
    "templates/page.html": ["{{ x.save }}", "<a href='/cart'>", None],
    "tests/conftest.py": ["@fixture\ndef client(): ...\n", "def client(): ...\n", None],
    "tests/test_cart.py": ["def test_it(client):\n    client.get('/cart')\n", "def test_it():\n    get('/bill')\n"],
    "pyproject.toml": ["[project.scripts]\nshop = 'shop.views:bill'\n", "\n[project.scripts]\nx = 'shop.more:main'\n"],
    "Makefile": ["all:\n\tshop\n", "all:\n\tmake other\nother:\n\t./run.sh\n"],
    "store.ts": ["export interface Store { save(): void }\n", "\nexport class Store { save() {} }\n", "x;\n"],
    "disk.ts": ['import { Store } from "./store";\nexport class Disk implements Store { save() {} }\n', "x;\n", None],
    "use.ts": ['import { Store } from "lib";\nfunction f(s: Store) { s.save() }\n', "function f(s) { s.save() }\n"],
    "tsconfig.json": [CONFIG % "store", CONFIG % "disk"],
    "a.go": ["package m\nfunc A() { B() }", "package m\nfunc B() {}", None],
    "b.go": ["package m\nfunc B() {}", "package m\nfunc C() { B() }"],
    "run.sh": ["python -m shop.app\n", "python shop/more.py\n"],
}
FIRST = {path: texts[0] for path, texts in VERSIONS.items()}


def whole_graph(repo):
    def read(snapshot):
        edges = sorted(edge for owned in graph_of(snapshot).owned_by(list(snapshot.files)).values() for edge in owned)
        return edges, route_table(snapshot).routes, entry_points(snapshot), file_graph(snapshot)

    return repo._session.graph_answer(read)


def fresh_graph(root, cache, buffers=()):
    with RepoMap(root, settings=Settings(cache_dir=cache, words_only=True)) as fresh:
        for path, text in dict(buffers).items():
            fresh.set_buffer(path, text)
        return whole_graph(fresh)


@pytest.fixture
def resolved(monkeypatch):
    """The files whose edges are made in this process."""
    paths, edges_of = [], producer.edges_of
    monkeypatch.setattr(producer, "edges_of", lambda *arguments: paths.append(arguments[-1]) or edges_of(*arguments))
    return paths


def test_after_any_saves_and_keystrokes_the_graph_is_that_of_a_fresh_index(open_repo, root, tmp_path):
    repo, chance, buffers, kinds = open_repo(FIRST, settings=words_only()), random.Random(1), {}, set()
    for turn in range(120):
        path = chance.choice(list(VERSIONS))
        text = chance.choice(VERSIONS[path])
        buffers.pop(path, None)
        if text is None:
            (root / path).unlink(missing_ok=True)
        elif chance.random() < 0.4:
            buffers[path] = text
        else:
            write_files(root, {path: text.encode()})
        repo.set_buffer(path, buffers.get(path))
        expected = fresh_graph(root, tmp_path / str(turn), buffers)
        assert whole_graph(repo) == expected
        kinds.update(edge.kind for edge in expected[0])
    assert kinds >= {"call", "import", "override", "test request", "link", "name", "file", "runs", "fixture", "unknown"}


@pytest.mark.parametrize("seed", range(4))
def test_so_it_is_where_types_and_overrides_change(open_repo, root, tmp_path, seed):
    files, rng = random_project(seed), random.Random(seed)
    repo = open_repo(files, settings=words_only())
    for turn in range(10):
        whole_graph(repo)
        number = rng.randrange(len(files))
        path = f"m{number}.py"
        files[path] = rng.choice(["\n" + files[path], random_module(rng, number, len(files))])
        write_files(root, {path: files[path].encode()})
        assert whole_graph(repo) == fresh_graph(root, tmp_path / str(turn))


MAKE = "from kinds import Card, Cash\ndef make():\n    return Card()\n"
SHOP = FIRST | {
    "kinds.py": "class Card:\n    def pay(self): ...\nclass Cash:\n    def pay(self): ...\n",
    "make.py": MAKE,
    "use.py": "from make import make\nmake().pay()\n",
}


@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize(
    ("path", "text", "others"),
    [
        ("make.py", MAKE.replace("    return", "    print(Cash)\n\n    return"), []),
        ("shop/views.py", "def cart():\n    bill()\n\ndef bill(): ...\n", []),
        ("make.py", f"{MAKE}def helper(): ...\n", []),
        ("notes.txt", "Buy milk.\n", []),
        ("make.py", MAKE.replace("Card()", "Cash()"), ["use.py"]),
    ],
    ids=["inside a function", "inside a handler", "an unused function", "a new note", "another result type"],
)
def test_an_edit_resolves_its_own_file_and_those_that_it_concerns(
    open_repo, root, resolved, is_saved, path, text, others
):
    repo = open_repo(SHOP, settings=words_only())
    whole_graph(repo)
    resolved.clear()
    write_files(root, {path: text.encode()}) if is_saved else repo.set_buffer(path, text)
    whole_graph(repo)
    assert resolved == [path, *others]


def test_a_second_process_resolves_nothing(open_repo, resolved):
    first = whole_graph(open_repo(SHOP, settings=words_only()))
    resolved.clear()
    assert whole_graph(open_repo(settings=words_only())) == first
    assert not resolved


def test_the_graph_does_not_keep_an_old_snapshot_open(open_repo, root):
    repo = open_repo(CHARGE)
    repo.impact("charge", seconds=0)
    gc.disable()  # an open read transaction must not wait for a collection
    try:
        for text in ("def charge(x, y): ...", "def charge(x): ...\ndef refund(): ..."):
            before = weakref.ref(repo._session.index.snapshot())
            write_files(root, {"pay.py": text})
            assert repo.impact("charge", seconds=0).dependents
            assert before() is None
    finally:
        gc.enable()
