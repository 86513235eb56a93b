"""Entry points are listed with their handlers, and join the map, the outline and the context."""

import pytest

from frameworks.shop import SHOP


def test_a_route_shows_its_middleware_and_who_requests_and_tests_it(open_repo):
    repo = open_repo(SHOP)
    [entry] = repo.entries("POST /api/orders").entries
    assert (entry.handler, entry.middleware) == ("place", ("signed_in",))
    assert [(each.path, each.line) for each in entry.requested_by] == [("web/client.ts", 2)]
    assert [(each.path, each.line) for each in entry.tested_by] == [("tests/test_orders.py", 3)]
    [other] = repo.entries("GET https://shop.example.com/api/orders?page=2").entries
    assert (other.handler, other.requested_by, other.tested_by) == ("listing", (), ())


def test_what_cannot_be_worked_out_is_counted_and_not_guessed(open_repo):
    extra = 'from flask import Flask\napp = Flask("a")\n@app.route(prefix() + "/x")\ndef x(): ...\n'
    extra += '@app.route(path())\ndef y(): ...\napp.add_url_rule("/out", view_func=library.out)\n'
    found = open_repo(SHOP | {"extra.py": extra}).entries(kind="route")
    assert [(each.name, each.written_as) for each in found.entries if each.path == "extra.py"] == [
        ("GET /…/x", ""),
        ("GET /…", ""),
        ("GET /out", "library.out"),
    ]
    assert found.unresolved == 3
    assert [(each.path, each.line) for each in found.unserved] == [("web/client.ts", 4)]
    assert "3 routes" in found.notice
    assert "1 request: web/client.ts:4" in found.notice


def test_each_kind_of_entry_point(open_repo):
    files = {
        "app/management/commands/purge.py": "class Command:\n    def handle(self): ...\n",
        "app/tasks.py": '@shared_task(bind=True, name="mail.send")\ndef send(): ...\n'
        "@periodic_task(1)\ndef tick(): ...\n",
        "app/cli.py": 'def sync(): ...\np = sub.add_parser("sync")\np.set_defaults(func=sync)\n',
        "setup.cfg": "[options.entry_points]\nconsole_scripts =\n    app = app.cli:sync\n",
        "cmd/main.go": 'package main\nvar c = &cobra.Command{\n\tUse: "add URL",\n\tRunE: add,\n}\n'
        "func add() {}\nfunc main() {}\n",
        "cli.js": 'program.command("build").action(build);\nfunction build() {}\ncron.schedule("0 0 * * *", build);\n',
        "Main.tsx": "export function Main() {}\n",
        "Prune.php": "<?php\nclass Prune {\n  protected $signature = 'db:prune {days}';\n  function handle() {}\n}\n",
        "worker.rb": "class Mailer\n  include Sidekiq::Job\n  def perform; end\nend\n",
        "lib/tasks/db.rake": "task vacuum: :environment do\n  run\nend\n",
        "justfile": "release version: build\n    ./go\n",
        "Procfile": "web: gunicorn app:wsgi\n",
        "compose.yml": "services:\n  queue:\n    command: celery worker\n",
        "Dockerfile": 'FROM x\nCMD ["./go"]\n',
        ".gitlab-ci.yml": "deploy:\n  script: [./go]\n",
    }
    assert {f"{each.kind} {each.name} {each.handler}" for each in open_repo(files).entries().entries} == {
        "command purge Command.handle",
        "task mail.send send",
        "job tick tick",
        "command sync sync",
        "command app sync",
        "command add add",
        "main cmd/main.go main",
        "command build build",
        "job 0 0 * * * build",
        "command db:prune Prune.handle",
        "job Mailer Mailer.perform",
        "task vacuum vacuum",
        "task release release",
        "command web web",
        "command queue queue",
        "command Dockerfile Dockerfile",
        "workflow .gitlab-ci.yml .gitlab-ci.yml",
        "job deploy deploy",
    }


@pytest.mark.parametrize(
    ("files", "middleware"),
    [
        (
            {
                "app.js": 'const app = require("express")();\nfunction auth() {}\nfunction show() {}\napp.use(log);\n'
                'app.use("/a", caught(auth));\napp.use("/b", other);\napp.get("/a/1", limit(3), timed(show));\n'
            },
            ("log", "auth", "limit", "timed"),
        ),
        (
            {"urls.py": '@login_required\ndef show(request): ...\nurlpatterns = [path("a", csrf_exempt(show))]\n'},
            ("csrf_exempt", "login_required"),
        ),
        (
            {
                "config/routes.rb": 'Rails.application.routes.draw do\n  get "a", to: "pages#show"\nend\n',
                "app/controllers/base.rb": "class Base\n  before_action :log, :sign_in\nend\n",
                "app/controllers/pages_controller.rb": "class PagesController < Base\n  skip_before_action :sign_in\n"
                "  before_action :find, only: [:show]\n  before_action :own, except: %i[show]\n  def show; end\nend\n",
            },
            ("log", "find"),
        ),
    ],
    ids=["Express", "Django", "Rails"],
)
def test_middleware_in_the_order_in_which_it_runs(open_repo, files, middleware):
    assert [each.middleware for each in open_repo(files).entries(kind="route").entries] == [middleware]


def test_the_map_the_outline_and_the_context_start_from_entry_points(open_repo):
    kit = {f"web/components/ui/part{n}.tsx": SHOP["web/components/ui/button.tsx"] * 30 for n in range(3)}
    repo = open_repo(SHOP | kit)
    markdown = repo.map().markdown
    assert "| route | [`api/app.py`](api/app.py) | 2 | `POST /api/orders`, `GET /api/orders` |" in markdown
    assert "| command | [`api/cli.py`](api/cli.py) | 1 | `shop` |" in markdown
    rows = markdown.partition("## Modules")[2].partition("## Entry")[0].strip().splitlines()[2:]
    purposes = [row.split("|")[3].strip() for row in rows]
    assert all(purposes)
    assert any("erves /api/orders" in purpose for purpose in purposes)

    outline = repo.outline(max_tokens=300).text
    assert outline.startswith("Serves: /api/orders\nCommands: shop\napi/app.py\n")
    assert outline.index("web/Form.tsx") < (outline + "components/ui").index("components/ui")

    context = repo.context(file="api/app.py", tier="guardrails").markdown
    assert "- api/app.py:6 route POST /api/orders, from web/client.ts:2\n" in context
    assert "tests/test_orders.py" in context
