"""Every answer about uses comes from one resolver, so they agree with each other, and with a fresh index."""

import gc
import random
import weakref

import pytest

from graph.test_overrides import LANGUAGES, PYTHON
from graph.test_receivers import RECEIVERS
from languages.workspaces import split_files
from repomap import Cursor
from repomap.graph.names.resolver import UseResolver
from repomap.graph.users import main_users
from support import write_files

CHARGE = {
    "pay.py": "def charge(x): ...",
    "formatted.py": 'from pay import charge\ndef a(x):\n    return f"{charge(x)}"',
    "divided.py": "from pay import charge\ndef b(x):\n    return x // charge(x)",
    "renamed.py": "from pay import charge as cc\ndef c(x):\n    return cc(x)",
    "prose.py": "import pay\ndef d():\n    '''\n    pay.charge(x) is not called.\n    '''",
}


def reached(impact, own):
    return {row.path for row in (*impact.dependents, *impact.tests)} - {own}


def definitions(repo, path):
    symbols = repo._session.answer(lambda snapshot: snapshot.symbols(path))
    return [Cursor(path, symbol.name_line, symbol.name_column) for symbol in symbols]


def random_module(rng, number, count):
    other, (own, called) = rng.choice([each for each in range(count) if each != number]), rng.choices("abc", k=2)
    base = rng.choice(["", f"(m{other}.C{other})"])
    receiver = rng.choice(
        ["self", "thing", f"c{other}", f"m{other}.C{other}()", f"m{other}.make{other}()", "self.kept"]
    )
    return (
        "\n" * rng.randrange(3)
        + f"import m{other}\nclass C{number}{base}:\n"
        + f"    def __init__(self):\n        self.kept = m{other}.make{other}()\n"
        + f"    def do_{own}(self, thing, c{other}):\n        {receiver}.do_{called}()\n"
        + f"def make{number}():\n    return {rng.choice([f'C{number}()', f'm{other}.make{other}()', 'None'])}\n"
    )


def random_project(seed, count=6):
    rng = random.Random(seed)
    return {f"m{number}.py": random_module(rng, number, count) for number in range(count)}


WORKSPACES = {
    "python": PYTHON,
    **{f"overrides in {name}": files for name, files in LANGUAGES.items()},
    **{f"receivers in {name}": split_files(RECEIVERS[name]) for name in ("typescript", "go", "rust", "csharp")},
    **{f"seed {seed}": random_project(seed) for seed in range(4)},
}


@pytest.mark.parametrize("name", WORKSPACES)
def test_a_files_impact_includes_that_of_each_of_its_symbols(open_repo, name):
    repo, compared = open_repo(WORKSPACES[name]), 0
    for path in WORKSPACES[name]:
        whole = repo.impact(path, depth=32, seconds=0)
        for cursor in definitions(repo, path):
            part = repo.impact(cursor, depth=32, seconds=0)
            assert reached(part, path) <= reached(whole, path), part.target
            assert set(part.test_cases) <= set(whole.test_cases)
            compared += len(reached(part, path))
    assert compared


def test_references_users_context_and_impact_find_the_same_callers(open_repo):
    repo, callers = open_repo(CHARGE), {"formatted.py", "divided.py", "renamed.py"}
    assert {use.path for use in repo.references("charge", seconds=0).references if use.symbol} == callers
    assert {
        use.path for use in repo._session.answer(lambda snapshot: main_users(snapshot, "pay.py", "charge"))
    } == callers
    assert reached(repo.impact("charge", seconds=0), "pay.py") == callers
    assert reached(repo.impact("pay.py"), "pay.py") == {*callers, "prose.py"}
    dependents = repo.context(file="pay.py", tier="deep").markdown.partition("## Dependents\n")[2].splitlines()
    assert dependents == [*(f"- {path}:1 charge" for path in sorted(callers)), "- prose.py:1"]


def test_a_test_beside_its_code_is_a_test_in_every_answer(open_repo):
    repo = open_repo({"lib.rs": "pub fn charge() {}\n\n#[test]\nfn pays_once() {\n    charge();\n}\n"})
    assert [use.test for use in repo.references("charge").references] == [True]
    assert [row.symbol for row in repo.impact("charge").tests] == ["pays_once"]
    assert repo.impact("charge").test_cases == repo.impact("lib.rs").test_cases == ("lib.rs::pays_once",)
    assert "- lib.rs::pays_once" in repo.context(file="lib.rs", tier="guardrails").markdown


@pytest.mark.parametrize("seed", range(4))
def test_answers_after_edits_equal_those_of_a_fresh_start(open_repo, seed):
    def answers(repo):
        return [repo.references(cursor, seconds=0) for path in files for cursor in definitions(repo, path)]

    files, rng = random_project(seed), random.Random(seed)
    kept, edited = open_repo(files), set()
    for _ in range(6):
        answers(kept)
        number = rng.randrange(len(files))
        path = f"m{number}.py"
        files[path] = rng.choice(["\n" + files[path], random_module(rng, number, len(files))])
        kept.set_buffer(path, files[path])
        edited.add(path)
        fresh = open_repo()
        for each in edited:
            fresh.set_buffer(each, files[each])
        assert answers(kept) == answers(fresh)


def test_resolved_uses_outlast_new_names_but_not_a_change_to_one_that_they_rest_on(open_repo):
    def name_table(snapshot):
        with snapshot.incremental(UseResolver) as resolver:
            return resolver.table

    def callers(text):
        repo.set_buffer("make.py", text)
        return [use.path for use in repo.references("Card.pay", seconds=0).references]

    make = "from kinds import Card, Cash\ndef make():\n    return Card()\n"
    kinds = "class Card:\n    def pay(self): ...\nclass Cash:\n    def pay(self): ...\n"
    repo = open_repo({"kinds.py": kinds, "make.py": make, "use.py": "from make import make\nmake().pay()\n"})
    assert callers(make) == ["use.py"]
    first = repo._session.answer(name_table)
    for addition in ("import os\n", "from kinds import Cash as Coin\n", "def helper(): ...\n", "LIMIT = int()\n"):
        assert callers(make + addition) == ["use.py"]
        assert repo._session.answer(name_table) is first
    assert callers(make.replace("Card()", "Cash()")) == []
    assert callers(make) == ["use.py"]
    assert callers(make.replace("Card, Cash", "Cash as Card")) == []


def test_kept_tables_do_not_keep_an_old_snapshot_open(open_repo, root):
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
