"""Routes, entry points and wires pass to later snapshots only while what they rest on is the same."""

import random

from repomap import RepoMap, Settings
from repomap.graph.wired_graph import wired_graph
from repomap.graph.wiring import wires_by_target, wiring
from repomap.index.entry_points import entry_points
from repomap.index.links import links_of
from repomap.index.routes import route_table
from repomap.index.tracking import tracked, tracked_per_file
from support import words_only, write_files

APP = "from flask import Flask\nfrom shop import views\napp = Flask(__name__)\napp.add_url_rule('{}', 'a', views.{})\n"
VERSIONS = {
    "shop/app.py": [APP.format("/cart", "cart"), APP.format("/bill", "cart"), APP.format("/cart", "bill"), "x = 1\n"],
    "shop/views.py": ["def cart(): ...\ndef bill(): ...\n", "\ndef bill(): ...\n", "from shop.more import cart\n"],
    "shop/more.py": ["def cart(): ...\n", "@cli.command()\ndef cart(): ...\n", "def main(): ...\n", None],
    "shop/names.py": ["A = 'shop.views.bill'\n", "\nA = 'shop.more.cart'\n", "A = 1\n"],
    "tests/conftest.py": ["@fixture\ndef client(): ...\n", "def client(): ...\n", None],
    "tests/test_cart.py": ["def test_it(client):\n    client.get('/cart')\n", "def test_it():\n    get('/bill')\n"],
    "pyproject.toml": ["[project.scripts]\nshop = 'shop.views:bill'\n", "\n[project.scripts]\nx = 'shop.more:main'\n"],
    "Makefile": ["all:\n\tshop\n", "all:\n\tmake other\nother:\n\t./run.sh\n"],
    "store.ts": ["export interface Store { save(): void }\n", "\nexport interface Store { save(): void }\n", "x;\n"],
    "disk.ts": ['import { Store } from "./store";\nclass Disk implements Store {}\n', 'import "./store";\n', "x;\n"],
    "run.sh": ["python -m shop.app\n", "python shop/more.py\n"],
}


def derive(snapshot):
    routes = route_table(snapshot).routes
    return routes, entry_points(snapshot), wiring(snapshot), wires_by_target(snapshot), wired_graph(snapshot)


def test_after_any_edits_they_equal_those_of_a_fresh_index(open_repo, root, tmp_path):
    repo = open_repo({path: texts[0] for path, texts in VERSIONS.items()}, settings=words_only())
    chance, seen = random.Random(1), set()
    for _ in range(90):
        path = chance.choice(list(VERSIONS))
        if (text := chance.choice(VERSIONS[path])) is None:
            (root / path).unlink(missing_ok=True)
        else:
            write_files(root, {path: text.encode()})
        with RepoMap(root, settings=Settings(cache_dir=tmp_path / "other", words_only=True)) as fresh:
            expected = fresh._session.answer(derive)
        assert repo._session.answer(derive) == expected
        seen.update(edge.kind for edge in expected[-1].edges)
    assert seen >= {"request", "name", "runs", "fixture", "implementation"}


def test_an_edit_that_changes_nothing_that_they_read_keeps_them(open_repo):
    repo = open_repo({path: texts[0] for path, texts in VERSIONS.items()}, settings=words_only())
    before = repo._session.answer(derive)
    for path in ("shop/names.py", "tests/test_cart.py"):
        repo.set_buffer(path, f"{VERSIONS[path][0]}# a remark\n")
    assert all(new is old for new, old in zip(repo._session.answer(derive), before, strict=True))


def test_lines_that_move_have_only_the_files_that_lead_there_resolved_again(open_repo):
    repo = open_repo({path: texts[0] for path, texts in VERSIONS.items()}, settings=words_only())
    before = repo._session.answer(wiring)
    repo.set_buffer("shop/views.py", f"\n{VERSIONS['shop/views.py'][0]}")
    after = repo._session.answer(wiring)
    moved = {path for path in before if after[path] is not before[path]}
    assert moved == {"shop/names.py", "tests/test_cart.py", "pyproject.toml", "Makefile"}
    assert [wire.symbol.name_line for wire in after["tests/test_cart.py"].wires if wire.route] == [2]


def test_a_result_for_each_file_is_repeated_only_where_what_it_read_has_changed(open_repo):
    def named_text(snapshot, path):
        repeated.add(path)
        other = snapshot.text(path).strip()
        return snapshot.text(other).strip() if other in snapshot.files else None

    repeated, table = set(), tracked_per_file(named_text)
    repo = open_repo({"a.txt": "c.txt", "b.txt": "d.txt", "c.txt": "one", "d.txt": "two"}, settings=words_only())
    assert repo._session.answer(table) == {"a.txt": "one", "b.txt": "two"}
    for path, text, expected, also in (
        ("c.txt", "three", {"a.txt": "three", "b.txt": "two"}, {"a.txt"}),
        ("a.txt", "d.txt", {"a.txt": "two", "b.txt": "two"}, set()),
        ("b.txt", "none", {"a.txt": "two"}, set()),
    ):
        repeated.clear()
        repo.set_buffer(path, text)
        assert repo._session.answer(table) == expected
        assert repeated == {path, *also}


def test_an_inner_result_that_moves_to_another_file_is_followed_there(open_repo):
    named = tracked(lambda snapshot: snapshot.text(snapshot.text("choice.txt").strip()))
    outer = tracked(lambda snapshot: named(snapshot).upper())
    repo = open_repo({"choice.txt": "a.txt", "a.txt": "same", "b.txt": "same"}, settings=words_only())
    answers = [repo._session.answer(outer)]
    for path, text in (("choice.txt", "b.txt"), ("a.txt", "unread"), ("b.txt", "other"), ("b.txt", None)):
        repo.set_buffer(path, text)
        answers.append(repo._session.answer(outer))
    assert answers == ["SAME", "SAME", "SAME", "OTHER", "SAME"]


def test_links_that_change_with_another_file_are_read_again(open_repo):
    targets = tracked(lambda snapshot: [link.target for link in snapshot.memo(links_of, "a.ts")])
    config = '{"compilerOptions": {"paths": {"lib": ["./%s.ts"]}}}'
    repo = open_repo({"a.ts": 'import "lib";', "b.ts": "", "c.ts": "", "tsconfig.json": config % "b"})
    assert repo._session.answer(targets) == ["b.ts"]
    repo.set_buffer("tsconfig.json", config % "c")
    assert repo._session.answer(targets) == ["c.ts"]


def test_a_result_that_rests_on_an_unrecorded_read_is_not_kept(open_repo):
    holders = tracked(lambda snapshot: snapshot.files_mentioning("giraffe"))
    repo = open_repo({"a.py": "x = 1\n"}, settings=words_only())
    assert repo._session.answer(holders) == []
    repo.set_buffer("a.py", "giraffe = 1\n")
    assert repo._session.answer(holders) == ["a.py"]
