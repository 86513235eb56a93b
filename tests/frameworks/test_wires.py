"""Strings and shell commands make edges, each with its line and kind."""

from frameworks.shop import SHOP


def edges(repo):
    return {f"{edge.from_}:{edge.line} {edge.kind} {edge.to}" for edge in repo.graph().edges}


def test_each_kind_of_edge_is_in_the_graph_and_in_impact(open_repo):
    files = {
        "settings.py": 'BACKEND = "api.store.add"\nsend_task("api.jobs.mail")\n',
        "api/jobs.py": "@shared_task\ndef mail(): ...\n",
        "page.js": 'res.render("home");\n',
        "views/home.ejs": '<%- include("parts/top") %>\n',
        "views/parts/top.ejs": "<h1></h1>\n",
        "tests/conftest.py": "@pytest.fixture\ndef client(): ...\n",
        "Mailer.java": "interface Mailer { void send(); }\n",
        "Smtp.java": "class Smtp implements Mailer { public void send() {} }\n",
    }
    repo = open_repo(SHOP | files)
    expected = {
        "web/client.ts:2 request api/app.py",
        "tests/test_orders.py:3 request api/app.py",
        "settings.py:1 name api/store.py",
        "settings.py:2 name api/jobs.py",
        "pyproject.toml:4 name api/cli.py",
        "page.js:1 file views/home.ejs",
        "views/home.ejs:1 file views/parts/top.ejs",
        "tests/test_orders.py:1 fixture tests/conftest.py",
        "Mailer.java:1 implementation Smtp.java",
        ".github/workflows/ci.yml:7 runs Makefile",
        ".github/workflows/ci.yml:10 runs web/package.json",
        "Makefile:4 runs api/cli.py",
        "scripts/check.sh:3 runs scripts/verify.py",
    }
    assert expected <= edges(repo)
    assert not any(edge.startswith("scripts/check.sh:2") for edge in edges(repo))
    for edge in expected:
        user, _, target = edge.split()
        impact = repo.impact(target, depth=1)
        reached = {row.path for row in (*impact.dependents, *impact.tests)}
        assert user.partition(":")[0] in reached or "implementation" in edge, edge  # only its callers are affected


def test_edges_from_strings_are_drawn_but_make_no_cycle_and_are_no_imports(open_repo):
    files = {
        "a/one.py": "from b import two\n",
        "b/two.py": 'HOOK = "a.one"\n',
        "b/__init__.py": "",
        "a/__init__.py": "",
    }
    diagram = open_repo(files).diagram()
    assert len(diagram.edges) == 2
    assert not diagram.cycles
    assert diagram.coverage.total == 1


def test_checkouts_in_one_folder_are_one_graph(open_repo):
    files = {
        "billing/.git/HEAD": "ref: refs/heads/main\n",
        "billing/package.json": '{"name": "billing"}',
        "billing/app.js": 'const app = require("express")();\nconst money = require("@acme/money");\n'
        'app.post("/invoices", (request, response) => {});\n',
        "money/.git/HEAD": "ref: refs/heads/main\n",
        "money/package.json": '{"name": "@acme/money", "main": "index.js"}',
        "money/index.js": "module.exports = {};\n",
        "common/.git/HEAD": "ref: refs/heads/main\n",
        "common/pyproject.toml": '[project]\nname = "acme-common"\n',
        "common/src/acme_common/__init__.py": "",
        "shop/.git/HEAD": "ref: refs/heads/main\n",
        "shop/app.py": 'from flask import Flask\nimport acme_common\napp = Flask("a")\n@app.post("/orders")\n'
        'def order():\n    requests.post(f"{BILLING_URL}/invoices")\n',
    }
    assert edges(open_repo(files)) >= {
        "billing/app.js:2 import money/index.js",
        "shop/app.py:2 import common/src/acme_common/__init__.py",
        "shop/app.py:6 request billing/app.js",
    }


def test_a_script_fetches_from_the_api_and_links_to_the_page(open_repo):
    files = {
        "package.json": '{"dependencies": {"next": "1"}}',
        "app/sites/page.tsx": 'export default function Sites() {\n  api.get("/sites");\n}\n',
        "app/api/sites/route.ts": "export function GET() {}\n",
        "menu.tsx": 'const menu = <a href="/sites" />;\n',
    }
    assert edges(open_repo(files)) == {
        "app/sites/page.tsx:2 request app/api/sites/route.ts",
        "menu.tsx:1 request app/sites/page.tsx",
    }
