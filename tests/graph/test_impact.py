import pytest

from repomap import Cursor, InvalidRequestError, UnknownTargetError

CHAIN = {
    "db.py": "def connect():\n    pass\n\ndef close():\n    pass",
    "store.py": "import db\n\ndef load():\n    return db.connect()\n\ndef stop():\n    db.close()",
    "web.py": "from store import load\n\ndef index():\n    return load()",
    "tests/test_web.py": "from web import index\n\ndef test_index():\n    assert index()",
    "README.md": "See [the database](db.py).",
}


def places(rows):
    return [(f"{row.path}::{row.symbol}".removesuffix("::"), row.distance) for row in rows]


def paths(rows):
    return {row.path for row in rows}


def test_a_file_by_distance_with_the_lines_that_show_it(open_repo):
    impact = open_repo(CHAIN).impact("db.py")
    assert [(row.path, row.distance, row.line, row.text, row.via) for row in impact.dependents] == [
        ("store.py", 1, 1, "import db", "db.py"),
        ("web.py", 2, 1, "from store import load", "store.py"),
    ]
    assert (places(impact.tests), paths(impact.documents)) == ([("tests/test_web.py", 3)], {"README.md"})
    assert impact.complete


def test_a_dependency_is_shown_where_it_is_imported(open_repo):
    rows = open_repo(CHAIN).impact("web.py").dependencies
    assert [(row.path, row.distance, row.location.path, row.text) for row in rows] == [
        ("store.py", 1, "web.py", "from store import load"),
        ("db.py", 2, "store.py", "import db"),
    ]


def test_depth_cuts_and_says_so(open_repo):
    impact = open_repo(CHAIN).impact("db.py", depth=1)
    assert (places(impact.dependents), impact.tests, impact.complete) == ([("store.py", 1)], (), False)
    assert "beyond 1 step" in impact.notice


def test_without_a_depth_it_stops_before_a_flood(open_repo):
    repo = open_repo({"a.py": "x = 1", "b.py": "import a"} | {f"m{i}.py": "import b" for i in range(160)})
    assert (places(repo.impact("a.py").dependents), repo.impact("a.py").complete) == ([("b.py", 1)], False)
    assert len(repo.impact("a.py", depth=2).dependents) == 161


def test_a_symbol_reaches_only_what_uses_it(open_repo):
    repo = open_repo(CHAIN)
    impact = repo.impact("connect", seconds=0)
    assert places(impact.dependents) == [("store.py::load", 1), ("web.py::index", 2)]
    assert places(impact.tests) == [("tests/test_web.py::test_index", 3)]
    assert places(repo.impact("index", seconds=0).dependencies) == [("store.py::load", 1), ("db.py::connect", 2)]
    assert repo.impact("close", seconds=0).tests == ()


@pytest.mark.parametrize("barrel", ["export * from './btn';", "export { Btn } from './btn';"])
def test_through_a_workspace_package_name_by_name(open_repo, barrel):
    repo = open_repo(
        {
            "package.json": '{"workspaces": ["ui", "web"]}',
            "ui/package.json": '{"name": "@x/ui", "main": "index.ts"}',
            "ui/index.ts": f"{barrel}\nexport * from './card';",
            "ui/btn.ts": "export function Btn() {}",
            "ui/card.ts": "export function Card() {}",
            "web/p.ts": "import { Btn } from '@x/ui';",
            "web/whole.ts": "import * as ui from '@x/ui';\nui.Btn();",
            "web/bare.ts": "import '@x/ui';",
            "web/other.ts": "import { Card } from '@x/ui';",
            "web/other_whole.ts": "import * as ui from '@x/ui';\nui.Card();",
        }
    )
    assert paths(repo.impact("ui/btn.ts", depth=1).dependents) == {
        "ui/index.ts",
        "web/p.ts",
        "web/whole.ts",
        "web/bare.ts",
    }
    assert paths(repo.impact("web/p.ts").dependencies) == {"ui/index.ts", "ui/btn.ts"}
    assert paths(repo.impact("web/other_whole.ts").dependencies) == {"ui/index.ts", "ui/card.ts"}


def test_a_package_passes_on_its_aliases_and_what_it_builds(open_repo):
    repo = open_repo(
        {
            "pkg/__init__.py": """
                from .a import one as first
                from .b import two
                VERSION = 1
                def both():
                    return first()
                def setup():
                    from . import c
                """,
            "pkg/a.py": "def one(): ...",
            "pkg/b.py": "def two(): ...",
            "pkg/c.py": "x = 1",
            "alias.py": "from pkg import first",
            "built.py": "from pkg import both",
            "whole.py": "import pkg\npkg.first()",
            "version.py": "import pkg\nprint(pkg.VERSION)",
            "other.py": "from pkg import two",
        }
    )
    assert places(repo.impact("pkg/a.py").dependents) == [
        ("pkg/__init__.py", 1),
        ("alias.py", 1),
        ("whole.py", 1),
        ("built.py", 2),
    ]
    assert paths(repo.impact("pkg/c.py").dependents) == {"pkg/__init__.py"}
    assert paths(repo.impact("built.py").dependencies) == {"pkg/__init__.py", "pkg/a.py"}
    assert len(repo.impact("pkg/__init__.py").dependents) == 5


def test_a_go_file_of_methods_reaches_their_callers(open_repo):
    repo = open_repo(
        {
            "go.mod": "module example.com/app",
            "storage/storage.go": "package storage\ntype Storage struct{}",
            "storage/feed.go": "package storage\nfunc (s *Storage) CreateFeed() {}",
            "ui/handler.go": 'package ui\nimport "example.com/app/storage"\ntype handler struct{ db *storage.Storage }',
            "ui/feed.go": "package ui\nfunc (h *handler) save() {\n\th.db.CreateFeed()\n}",
        }
    )
    assert [(row.path, row.line) for row in repo.impact("storage/feed.go").dependents] == [("ui/feed.go", 3)]


def test_a_c_file_reaches_the_callers_of_its_functions(open_repo):
    repo = open_repo(
        {
            "timer.h": "int timer_start(void);",
            "timer.c": '#include "timer.h"\nstatic int tick() { return 1; }\nint timer_start() { return tick(); }',
            "main.c": '#include "timer.h"\nint main(void) { return timer_start(); }',
            "other.c": "static int tick(void) { return 2; }\nint other(void) { return tick(); }",
        }
    )
    assert paths(repo.impact("timer.c").dependents) == {"main.c"}
    assert places(repo.impact("timer_start").dependents) == [("main.c::main", 1)]
    assert places(repo.impact("main").dependencies) == [("timer.c::timer_start", 1), ("timer.c::tick", 2)]


def test_a_constructor_or_an_uncalled_method_is_reached_through_its_class(open_repo):
    repo = open_repo(
        {
            "job.py": "class Job:\n    def __init__(self): ...\n    def handle(self): ...",
            "main.py": "from job import Job\ndef start():\n    Job()",
        }
    )
    for method in ("Job.__init__", "Job.handle"):
        assert places(repo.impact(method, seconds=0).dependents) == [("main.py::start", 1)]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("store.py:4", ("store.py", "load")),
        ("store.py:1:3:", ("store.py", "")),
        ("store.py::stop", ("store.py", "stop")),
        ("store.load", ("store.py", "load")),
        ("test_web.py", ("tests/test_web.py", "")),
        ("tests/", ("tests", "")),
        (Cursor("store.py", 4, 16), ("db.py", "connect")),
        (Cursor("store.py", 4, 4), ("store.py", "load")),
        (Cursor("db.py", 3), ("db.py", "")),
    ],
)
def test_ways_to_name_a_target(open_repo, target, expected):
    found = open_repo(CHAIN).impact(target, seconds=0).target
    assert (found.path, found.symbol) == expected


@pytest.mark.parametrize(
    ("target", "error", "message"),
    [
        ("stroe.py", UnknownTargetError, "Nearest: store.py"),
        ("conect", UnknownTargetError, "Nearest: connect"),
        ("db.py::conect", UnknownTargetError, "Nearest: connect"),
        ("load", UnknownTargetError, "any of: lib/store.py::load, store.py::load"),
        ("util.py", UnknownTargetError, "any of: a/util.py, b/util.py"),
        (".env", UnknownTargetError, "secret"),
        ("../db.py", UnknownTargetError, "outside the workspace"),
        ("db.py:99", InvalidRequestError, "`line`"),
        (" ", InvalidRequestError, "Name a file or a symbol"),
        (7, InvalidRequestError, "`target`"),
    ],
)
def test_bad_targets(open_repo, target, error, message):
    more = {"lib/store.py": "def load(): ...", "a/util.py": "x = 1", "b/util.py": "x = 1", ".env": "A=1"}
    with pytest.raises(error, match=message):
        open_repo(CHAIN | more).impact(target)


def test_the_shortest_chain_with_a_line_for_each_hop(open_repo):
    repo = open_repo(CHAIN | {"main.py": "import web\nimport store"})
    chain = repo.path("main.py", "connect")
    assert [(hop.from_, hop.line, hop.to, hop.text) for hop in chain.hops] == [
        ("main.py", 2, "store.py", "import store"),
        ("store.py", 1, "db.py", "import db"),
    ]
    assert len(repo.path("tests", "db.py").hops) == 3
    back = repo.path("db.py", "main.py")
    assert (back.found, back.notice) == (
        False,
        "No chain of imports leads from db.py to main.py. One of 2 hops leads the other way.",
    )


def test_a_method_that_nothing_calls_is_reached_through_its_type_and_says_so(open_repo):
    repo = open_repo(
        {
            "views.py": "class Page:\n    def on_visit(self): ...\n\n    def draw_page(self): ...\n",
            "app.py": "from views import Page\n\n\ndef start():\n    Page().draw_page()\n",
        }
    )
    uncalled = repo.impact("Page.on_visit")
    assert [(row.symbol, row.confidence) for row in uncalled.dependents] == [("start", "likely")]
    assert "No sure call of Page.on_visit" in uncalled.notice
    assert repo.impact("Page.draw_page").notice == ""


def test_an_impact_that_a_depth_cuts_is_not_complete(open_repo):
    callers = {f"c{i}.py": f"from a import one\ndef call{i}():\n    one()" for i in range(20)}
    beyond = {f"d{i}.py": f"from c{i} import call{i}\ncall{i}()" for i in range(20)}
    repo = open_repo({"a.py": "def one(): ..."} | callers | beyond)
    impact = repo.impact("one", depth=1, seconds=0)
    assert (paths(impact.dependents), impact.complete) == (set(callers), False)
    assert repo.impact("one", depth=2, seconds=0).complete
