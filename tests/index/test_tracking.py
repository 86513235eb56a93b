"""Routes, entry points and wires pass to later snapshots only while what they rest on is the same."""

import random

from repomap import RepoMap, Settings
from repomap.graph.wiring import entry_points, wired_graph, wiring
from repomap.index.routes import route_table
from repomap.index.tracking import tracked
from support import words_only, write_files

APP = "from flask import Flask\nfrom shop import views\napp = Flask(__name__)\napp.add_url_rule('{}', 'a', views.{})\n"
VERSIONS = {
    "shop/app.py": [APP.format("/cart", "cart"), APP.format("/bill", "cart"), APP.format("/cart", "bill"), "x = 1\n"],
    "shop/views.py": ["def cart(): ...\ndef bill(): ...\n", "\ndef bill(): ...\n", "from shop.more import cart\n"],
    "shop/more.py": ["def cart(): ...\n", "@cli.command()\ndef cart(): ...\n", "def main(): ...\n", None],
    "shop/names.py": ["A = 'shop.views.bill'\n", "\nA = 'shop.more.cart'\n", "A = 1\n"],
    "tests/conftest.py": ["@fixture\ndef client(): ...\n", "def client(): ...\n", None],
    "tests/test_cart.py": ["def test_it(client):\n    client.get('/cart')\n", "def test_it():\n    get('/bill')\n"],
    "run.sh": ["python -m shop.app\n", "python shop/more.py\n"],
}


def derive(snapshot):
    return route_table(snapshot).routes, entry_points(snapshot), wiring(snapshot), wired_graph(snapshot)


def test_after_any_edits_they_equal_those_of_a_fresh_index(open_repo, root, tmp_path):
    repo = open_repo({path: texts[0] for path, texts in VERSIONS.items()}, settings=words_only())
    chance, seen = random.Random(1), set()
    for _ in range(60):
        path = chance.choice(list(VERSIONS))
        if (text := chance.choice(VERSIONS[path])) is None:
            (root / path).unlink(missing_ok=True)
        else:
            write_files(root, {path: text.encode()})
        with RepoMap(root, settings=Settings(cache_dir=tmp_path / "other", words_only=True)) as fresh:
            expected = fresh._session.answer(derive)
        assert repo._session.answer(derive) == expected
        seen.update(wire.kind for wires in expected[2].outgoing.values() for wire in wires)
    assert seen >= {"request", "name", "runs", "fixture"}


def test_an_edit_that_changes_nothing_that_they_read_keeps_them(open_repo):
    repo = open_repo({path: texts[0] for path, texts in VERSIONS.items()}, settings=words_only())
    before = repo._session.answer(derive)
    for path in ("shop/names.py", "tests/test_cart.py"):
        repo.set_buffer(path, f"{VERSIONS[path][0]}# a remark\n")
    assert all(new is old for new, old in zip(repo._session.answer(derive), before, strict=True))


def test_a_result_that_rests_on_an_unrecorded_read_is_not_kept(open_repo):
    holders = tracked(lambda snapshot: snapshot.files_mentioning("giraffe"))
    repo = open_repo({"a.py": "x = 1\n"}, settings=words_only())
    assert repo._session.answer(holders) == []
    repo.set_buffer("a.py", "giraffe = 1\n")
    assert repo._session.answer(holders) == ["a.py"]
