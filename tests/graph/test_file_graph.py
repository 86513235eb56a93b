import pytest

from repomap import RepoMap, Settings
from support import run, write_files


def edges(repo):
    return [(edge.from_, edge.to, edge.kind, edge.line) for edge in repo.graph().edges]


def test_an_edge_has_the_kind_and_line_of_its_strongest_import(open_repo):
    repo = open_repo(
        {
            "a.ts": "import type { B } from './b';\nimport type { C } from './c';\nimport { make } from './b';",
            "b.ts": "export type B = 1; export function make() {}",
            "c.ts": "export type C = 1;",
            "README.md": "See [a](a.ts).",
        }
    )
    assert edges(repo) == [
        ("README.md", "a.ts", "link", 1),
        ("a.ts", "b.ts", "import", 3),
        ("a.ts", "c.ts", "type-import", 2),
    ]


def test_coverage_counts_the_imports_of_code(open_repo):
    repo = open_repo(
        {
            "shop/__init__.py": "",
            "shop/urls.py": "import django.urls\nfrom . import logging\nfrom .gone import x",
            "shop/logging.py": "import logging",
            "README.md": "[broken](nowhere.md)",
        }
    )
    graph = repo.graph(unresolved=True)
    coverage = graph.coverage
    assert [(edge.from_, edge.to) for edge in graph.edges] == [("shop/urls.py", "shop/logging.py")]
    assert (coverage.resolved, coverage.external, coverage.unresolved, coverage.total) == (1, 2, 1, 4)
    assert [(entry.path, entry.line, entry.specifier) for entry in graph.unresolved] == [
        ("README.md", 1, "nowhere.md"),
        ("shop/urls.py", 3, ".gone"),
    ]


@pytest.mark.parametrize("watch", [False, True])
def test_the_graph_follows_files_that_come_and_go(open_repo, root, tmp_path, watch, settings):
    repo = open_repo({"a.py": "import b\nimport c", "b.py": "x = 1"}, watch=watch)

    def check(step, *targets):
        with RepoMap(root, settings=Settings(cache_dir=tmp_path / step)) as fresh:
            expected = fresh.graph(unresolved=True)
        assert [edge.to for edge in expected.edges] == list(targets)
        assert repo.graph(unresolved=True) == expected

    check("start", "b.py")
    write_files(root, {"c.py": "y = 1"})
    check("created", "b.py", "c.py")
    (root / "b.py").unlink()
    check("deleted", "c.py")


def test_unsaved_buffers_count(open_repo):
    repo = open_repo({"a.py": "import b", "b.py": "x = 1"})
    repo.set_buffer("new.py", "y = 1")
    repo.set_buffer("a.py", "\nimport new")
    assert edges(repo) == [("a.py", "new.py", "import", 2)]
    repo.set_buffer("a.py", None)
    assert edges(repo) == [("a.py", "b.py", "import", 1)]


def test_a_changed_manifest_changes_the_edges(open_repo, root):
    repo = open_repo({"a.ts": "import '@/b';", "lib/b.ts": "export {};"})
    assert edges(repo) == []
    write_files(root, {"tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}'})
    assert edges(repo) == [("a.ts", "lib/b.ts", "import", 1)]


def test_cold_builds_print_the_same_bytes(root, tmp_path, monkeypatch):
    write_files(
        root, {f"p{i % 4}/m{i}.py": f"from p{(i + 1) % 4}.m{i + 1} import a, b, c\nimport p0.m0" for i in range(24)}
    )
    outputs = set()
    for seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        monkeypatch.setenv("REPOMAP_CACHE_DIR", str(tmp_path / seed))
        outputs.add((run(root, "graph", "--json").stdout, run(root, "diagram", "--json").stdout))
    ((graph, diagram),) = outputs
    assert '"from": "p1/m1.py", "to": "p2/m2.py", "kind": "import", "line": 1' in graph
    assert '"inCycle": true' in diagram


def test_a_long_chain_needs_no_recursion(open_repo):
    repo = open_repo({f"m{i}.py": f"from m{(i + 1) % 1100} import *" for i in range(1100)})
    assert len(repo.path("m0.py", "m1099.py").hops) == 1099
    assert len(repo.diagram().cycles[0].modules) == 1100
    assert repo.impact("m0.py", depth=32).dependents[-1].distance == 1099


EDITED = {
    "go.mod": "module m",
    "a.go": "package m\nfunc A() { B() }",
    "b.go": "package m\nfunc B() {}",
    "c.go": "package m\nfunc C() {}",
    "web/a.ts": "import '@/b';",
    "web/lib/b.ts": "export {};",
    "web/tsconfig.json": "{}",
}


@pytest.mark.parametrize(
    "buffers",
    [
        {"a.go": "package m\n\nfunc A() { C() }"},
        {"b.go": "package m", "c.go": "package m\nfunc B() {}"},
        {"web/tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}'},
    ],
    ids=["own uses", "a declaration moves", "a manifest"],
)
def test_a_kept_graph_follows_edits_that_change_other_files_edges(open_repo, buffers):
    repo, fresh = open_repo(EDITED), open_repo()
    before = edges(repo)
    for path, text in buffers.items():
        repo.set_buffer(path, text)
        fresh.set_buffer(path, text)
        repo.graph()
    assert edges(repo) == edges(fresh) != before


def test_go_depends_on_the_file_that_defines_a_method_which_it_calls(open_repo):
    main = 'package main\nimport "m/db"\nfunc main() { var s db.Store; s.Save() }'
    files = {"go.mod": "module m", "main.go": main, "db/store.go": "package db\ntype Store struct{}"}
    files |= {f"db/{name}.go": f"package db\nfunc (s *Store) {name}() {{}}" for name in ("Save", "Load")}
    assert [to for from_, to, _, _ in edges(open_repo(files)) if from_ == "main.go"] == ["db/Save.go", "db/store.go"]


def test_go_depends_on_the_file_of_a_method_that_it_registers_for_a_route(open_repo):
    routes = (
        'package m\nimport "net/http"\ntype API struct{}\nfunc (a *API) Routes() {\nhttp.HandleFunc("/a", a.show)\n}'
    )
    repo = open_repo({"go.mod": "module m", "api.go": routes, "show.go": "package m\nfunc (a *API) show() {}"})
    assert repo.entries().entries[0].handler == "API.show"
    assert ("api.go", "show.go", "use", 5) in edges(repo)
