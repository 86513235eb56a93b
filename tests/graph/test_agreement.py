"""Every answer reads the one graph, so they agree with each other."""

import random

import pytest

from graph.test_overrides import LANGUAGES, PYTHON
from graph.test_receivers import RECEIVERS
from languages.workspaces import split_files
from repomap import Cursor
from repomap.graph.users import main_users
from support import words_only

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


def project_with_tests(seed, count=7):
    """Each function calls a few others, each through one of the ways in which Python can name them."""
    rng, calls, files = random.Random(seed), set(), {}
    names = [(f"pkg{at % 2}/m{at}.py", f"f{at}_{each}") for at in range(count) for each in "ab"]
    tests = [(f"tests/test_{at}.py", f"test_{at}") for at in range(count)]
    for caller in (*names, *tests):
        head, body = [], []
        for path, name in rng.sample([each for each in names if each[0] != caller[0]], rng.choice([0, 1, 1, 2])):
            module = path.removesuffix(".py").replace("/", ".")
            line, written = rng.choice(
                [
                    (f"from {module} import {name}", name),
                    (f"from {module} import {name} as other_{name}", f"other_{name}"),
                    (f"import {module}", f"{module}.{name}"),
                ]
            )
            head.append(f"{line}\n")
            body.append(f"    {written}()\n")
            calls.add((caller, (path, name)))
        files[caller[0]] = "".join([*head, files.get(caller[0], ""), f"def {caller[1]}():\n", *body, "    pass\n"])
    return files, names, calls


def above(calls, callee):
    found, level = set(), {callee}
    while level := {caller for caller, called in calls if called in level} - found:
        found |= level
    return found


@pytest.mark.parametrize("seed", range(5))
def test_all_answers_show_the_calls_that_were_written_and_no_others(open_repo, seed):
    files, functions, calls = project_with_tests(seed)
    repo = open_repo(files, settings=words_only())
    between_files = {(caller[0], callee[0]) for caller, callee in calls}
    assert {(edge.from_, edge.to) for edge in repo.graph().edges} == between_files
    between_folders = {(one, other) for one, other in between_files if one.split("/")[0] != other.split("/")[0]}
    assert {(each.from_, each.to) for edge in repo.diagram().edges for each in edge.imports} == between_folders
    for function in functions:
        target, callers = "::".join(function), {caller for caller, callee in calls if callee == function}
        uses = repo.references(target, seconds=0).references
        assert {(use.path, use.symbol) for use in uses if use.symbol} == callers
        users = repo._session.answer(lambda snapshot: main_users(snapshot, *function))  # noqa: B023
        assert {(use.path, use.symbol) for use in users} <= callers
        assert bool(users) == bool(callers)

        impact = repo.impact(target, depth=32, seconds=0)
        rows = {(row.path, row.symbol): row.distance for row in (*impact.dependents, *impact.tests) if row.symbol}
        assert rows.keys() == above(calls, function) - {function}
        assert {row for row, distance in rows.items() if distance == 1} == callers
        chosen = repo.impact(target, tests=True)
        known = {row.path for row in chosen.tests if row.confidence != "possible"}
        assert known == {path for path, _ in rows if path.startswith("tests/")}
        assert bool(chosen.untested) == (not known)

        called = {callee for caller, callee in calls if caller == function}
        for expected, options in ((called, {}), ({each for each in callers if each in functions}, {"callers": True})):
            steps = repo.trace(target, depth=1, **options).steps[1:]
            assert {(step.definition.path, step.symbol) for step in steps} == expected
        assert all(len(repo.path(function[0], path).hops) == 1 for path, _ in called)
        context = repo.context(file=function[0], tier="deep").markdown
        assert all(path in context for path, _ in callers)
