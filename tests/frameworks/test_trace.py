"""Trees and chains of calls, from a click to the query and from a workflow to its scripts."""

import pytest

from frameworks.shop import SHOP
from repomap import UnknownTargetError


def rows(trace):
    return [f"{' ' * step.depth}{step.kind} {step.symbol} {step.path}:{step.line}" for step in trace.steps]


def test_from_a_click_to_the_query_with_helpers_and_the_ui_kit_folded(open_repo):
    repo = open_repo(SHOP)
    tree = repo.trace("Form")
    assert rows(tree) == [
        "start Form web/Form.tsx:3",
        " call send web/Form.tsx:4",
        "  request POST /api/orders place web/client.ts:2",
        "   middleware signed_in api/app.py:4",
        "   call slug api/app.py:7",
        "   call add api/app.py:8",
        "    query session.add api/store.py:2",
    ]
    assert [step.symbol for step in tree.steps if step.folded] == ["Form", "slug"]
    assert {"Button", "fold"} < {step.symbol for step in repo.trace("Form", depth=4).steps}
    assert '  n2["POST /api/orders place"]\n  n1 -. request .-> n2\n' in tree.mermaid


def test_chains_and_callers(open_repo):
    repo = open_repo(SHOP)
    assert [step.symbol for step in repo.trace("Form", "store.add").steps] == [
        "Form",
        "send",
        "POST /api/orders place",
        "add",
    ]
    assert not repo.trace("Form", "store.add", depth=2).found
    assert "No chain" in repo.trace("store.add", "Form").notice
    assert rows(repo.trace("POST /api/orders", callers=True)) == [
        "start place api/app.py:6",
        " request send web/client.ts:2",
        "  call Form web/Form.tsx:4",
    ]
    assert "`trace`" in repo.path("Form", "store.add").notice
    for request in ("DELETE /nothing", "/nothing"):
        with pytest.raises(UnknownTargetError, match="No route"):
            repo.trace(request)


def test_a_workflow_leads_to_its_jobs_and_what_they_run(open_repo):
    steps = open_repo(SHOP).trace("CI", depth=5).steps
    assert [f"{' ' * step.depth}{step.kind} {step.symbol} {step.definition.path}" for step in steps] == [
        "start CI .github/workflows/ci.yml",
        " job test .github/workflows/ci.yml",
        "  runs check Makefile",
        "   needs seed Makefile",
        "    runs run api/cli.py",
        "     call add api/store.py",
        "   runs scripts/check.sh scripts/check.sh",
        "    runs scripts/verify.py scripts/verify.py",
        " job lint .github/workflows/ci.yml",
        "  runs lint web/package.json",
        "   runs web/check.js web/check.js",
    ]


def test_a_large_tree_fits_a_screen_and_keeps_the_way_to_the_query(open_repo):
    code = "def top():\n" + "".join(f"    f{n}()\n" for n in range(15))
    code += "".join(f"def f{n}():\n" + "".join(f"    g{n}_{m}()\n" for m in range(6)) for n in range(15))
    code += "".join(f"def g{n}_{m}():\n    top()\n" for n in range(15) for m in range(6))
    code += "    session.add(1)\n"
    tree = open_repo({"a.py": code}).trace("top")
    assert len(tree.steps) == 40
    assert rows(tree)[-1].startswith("   query session.add")
    assert len(tree.steps) + sum(step.folded for step in tree.steps) == 1 + 15 + 90 + 1


def test_a_call_of_a_class_runs_its_constructor_and_an_interface_its_implementations(open_repo):
    files = {
        "a.py": "class Cart:\n    def __init__(self):\n        load()\n    def other(self):\n        drop()\n"
        "def load(): ...\ndef drop(): ...\ndef begin():\n    Cart()\n",
        "go.mod": "module m\n",
        "m.go": "package m\ntype Store interface{ Put() }\ntype DB struct{}\nfunc (d DB) Put() {}\n"
        "func Save(s Store) { s.Put() }\n",
    }
    repo = open_repo(files)
    assert [step.symbol for step in repo.trace("begin").steps] == ["begin", "Cart", "load"]
    assert rows(repo.trace("Save"))[1:] == [" call Store.Put m.go:5", "  override DB.Put m.go:4"]
    assert [(use.line, use.confidence) for use in repo.references("DB.Put").references] == [(5, "likely")]
