import itertools
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from repomap import InvalidRequestError, UnknownTargetError

LAYERS = {
    "app/web/views.py": "from app.db import models\nfrom app.db.sql import query",
    "app/web/forms.py": "from app.db import models",
    "app/db/models.py": "from app.db.sql import query\nfrom lib import text",
    "app/db/sql/query.py": "x = 1",
    "lib/text.py": "x = 1",
    "tests/test_views.py": "from app.web import views",
}


def rendered(diagram):
    """The diagram, once the real Mermaid has drawn exactly its nodes, labels and edges."""
    script = Path(__file__).with_name("render.mjs")
    done = subprocess.run(["node", script], input=diagram.mermaid, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"Run `npm ci` in {script.parent} if Mermaid is missing.\n{done.stderr}"
    parts = {"node": {}, "edgeLabel": {}}
    for element in ElementTree.fromstring(done.stdout).iter():
        if (kind := element.get("class", "").partition(" ")[0]) in parts:
            parts[kind][element.get("data-id")] = "".join("".join(element.itertext()).split())
    assert parts["node"] == {module.id: "".join(module.label.split()) for module in diagram.modules}
    assert parts["edgeLabel"] == {edge.id: str(edge.count) for edge in diagram.edges}
    return diagram


def arrows(diagram):
    return {(edge.from_, edge.to): edge.count for edge in diagram.edges}


def paths(diagram):
    return {module.path for module in diagram.modules}


@pytest.mark.programs
def test_folders_two_levels_deep_with_counts(open_repo):
    diagram = rendered(open_repo(LAYERS).diagram())
    assert arrows(diagram) == {("app/web", "app/db"): 3, ("app/db", "lib"): 1, ("tests", "app/web"): 1}
    assert (diagram.notice, diagram.cycles, diagram.coverage.resolved) == ("", (), 6)


def test_depth_and_hidden_tests(open_repo):
    repo = open_repo(LAYERS)
    assert arrows(repo.diagram(depth=1, tests=False)) == {("app", "lib"): 1}
    assert "app/db/sql" in paths(repo.diagram(depth=3))


def test_nodes_and_edges_lead_to_code(open_repo):
    diagram = open_repo(LAYERS).diagram()
    (edge,) = [edge for edge in diagram.edges if edge.to == "lib"]
    assert [(each.location.path, each.location.line, each.to) for each in edge.imports] == [
        ("app/db/models.py", 2, "lib/text.py")
    ]
    assert {module.path: module.location.path for module in diagram.modules}["app/db"] == "app/db/models.py"


@pytest.mark.programs
def test_levels_are_counted_after_a_chain(open_repo):
    main = "src/main/java/com/acme"
    repo = open_repo(
        {
            f"{main}/web/api/Api.java": "package com.acme.web.api; import com.acme.db.Db; class Api {}",
            f"{main}/web/ui/Page.java": "package com.acme.web.ui; import com.acme.db.Db; class Page {}",
            f"{main}/db/Db.java": "package com.acme.db; public class Db {}",
            "src/test/java/com/acme/DbTest.java": "package com.acme; import com.acme.db.Db; class DbTest {}",
        }
    )
    assert {module.label for module in rendered(repo.diagram(tests=False)).modules} == {"web/api", "web/ui", "db"}
    assert paths(repo.diagram(depth=1)) == {f"{main}/web", f"{main}/db", "src/test/java/com/acme"}


@pytest.mark.parametrize("package", ["", "shop/", "src/shop/"])
def test_one_flat_package_shows_its_modules(open_repo, package):
    files = {"cart.py": "from . import price", "price.py": "x = 1", "alone.py": "y = 1", "__init__.py": ""}
    diagram = open_repo({package + name: text for name, text in files.items()}).diagram()
    assert arrows(diagram) == {(f"{package}cart.py", f"{package}price.py"): 1}
    assert {module.label for module in diagram.modules} == {"cart.py", "price.py", "alone.py"}


@pytest.mark.programs
def test_a_cycle_comes_with_its_imports(open_repo):
    repo = open_repo(
        {"a/x.py": "import b.y", "b/y.py": "import os\nimport c.z", "c/z.py": "import a.x", "d/w.py": "import a.x"}
    )
    diagram = rendered(repo.diagram())
    (cycle,) = diagram.cycles
    assert sorted((each.from_, each.line, each.to) for each in cycle.imports) == [
        ("a/x.py", 1, "b/y.py"),
        ("b/y.py", 2, "c/z.py"),
        ("c/z.py", 1, "a/x.py"),
    ]
    assert [each.from_[0] for each in cycle.imports] == list(cycle.modules)
    assert {edge.from_ for edge in diagram.edges if edge.in_cycle and edge.red} == {"a", "b", "c"}
    assert not cycle.deferred


def test_cycles_say_how_harmless_they_are(open_repo):
    repo = open_repo({"a/x.py": "import b.y", "a/w.py": "x = 1", "b/y.py": "def f():\n    import a.w"})
    diagram = repo.diagram()
    assert diagram.cycles[0].deferred
    assert "no chain of files closes one" in diagram.notice


@pytest.mark.programs
@pytest.mark.parametrize(
    "files",
    [
        {"a/x.py": "import b.y", "b/y.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import a.x"},
        {"a/x.ts": "import '../b/y'; export type X = 1;", "b/y.ts": "import type { X } from '../a/x';"},
    ],
)
def test_a_type_only_edge_is_marked_makes_no_cycle_and_counts_for_impact(open_repo, files):
    repo = open_repo(files)
    diagram = rendered(repo.diagram())
    assert {edge.from_: edge.type_only for edge in diagram.edges} == {"a": False, "b": True}
    assert diagram.cycles == ()
    assert arrows(repo.diagram(type_only=False)) == {("a", "b"): 1}
    assert [row.path for row in repo.impact(min(files)).dependents] == [max(files)]


@pytest.mark.programs
def test_tests_make_no_cycle(open_repo):
    repo = open_repo(
        {
            "Cargo.toml": '[package]\nname = "x"',
            "src/lib.rs": "mod a;\nmod b;",
            "src/a.rs": "use crate::b::B;\npub struct A;",
            "src/b.rs": "pub struct B;\n#[cfg(test)]\nmod tests {\n    use crate::a::A;\n}",
        }
    )
    diagram = rendered(repo.diagram())
    assert diagram.cycles == ()
    assert {edge.from_: edge.test_only for edge in diagram.edges} == {"src/a.rs": False, "src/b.rs": True}
    assert arrows(repo.diagram(tests=False)) == {("src/a.rs", "src/b.rs"): 1}


@pytest.mark.programs
def test_focus_opens_a_folder_or_a_file_among_its_neighbours(open_repo):
    repo = open_repo(LAYERS)
    assert arrows(rendered(repo.diagram(focus="app/db"))) == {
        ("app/web", "app/db/models.py"): 2,
        ("app/web", "app/db/sql"): 1,
        ("app/db/models.py", "app/db/sql"): 1,
        ("app/db/models.py", "lib"): 1,
    }
    assert arrows(rendered(repo.diagram(focus="lib/text.py"))) == {("app/db/models.py", "lib/text.py"): 1}
    for module in repo.diagram().modules:
        assert repo.diagram(focus=module.path).edges


def test_too_many_edges_are_rolled_up(open_repo):
    folders = [f"{top}/{sub}" for top in "abcd" for sub in "wxyz"]
    files = {
        f"{one}/m.js": "".join(f"import '../../{other}/m.js';" for other in folders if other > one) for one in folders
    }
    diagram = open_repo(files).diagram()
    assert len(diagram.edges) <= 60
    assert diagram.notice.startswith("Folded to fit 60 edges: a, b")
    assert "d/w" in paths(diagram)


@pytest.mark.programs
def test_awkward_names_and_780_edges(open_repo):
    awkward = ["end", "click", "a--b", "a__b", "[id]", 'q"x', "<b>", "__x__", "a#35;", "*a*", "`é`", "$$x$$", "1. a"]
    folders = [*awkward, *(f"f{number}" for number in range(40 - len(awkward)))]
    files = {f"{folder}/m.js": "export {};\n" for folder in folders}
    for one, other in itertools.combinations(folders, 2):
        files[f"{one}/m.js"] += f"import '../{other}/m.js';\n"
    repo = open_repo(files)
    diagram = rendered(repo.diagram())
    assert len(repo.graph().edges) == 780
    assert sorted(module.label for module in diagram.modules) == sorted(folders)
    assert 39 <= len(diagram.edges) <= 60
    assert f"Left out {780 - len(diagram.edges)} of 780 edges" in diagram.notice


@pytest.mark.programs
def test_a_workspace_without_code(open_repo):
    assert rendered(open_repo({"README.md": "# Hello"}).diagram()).notice == "There is no code to draw."


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"focus": "app/wbe"}, UnknownTargetError, "Nearest: app/web"),
        ({"focus": "lib/txet.py"}, UnknownTargetError, "Nearest: lib/text.py"),
        ({"focus": "docs"}, UnknownTargetError, "holds no code"),
        ({"focus": "node_modules"}, UnknownTargetError, "vendored"),
        ({"focus": "../other"}, UnknownTargetError, "outside the workspace"),
        ({"depth": 0}, InvalidRequestError, "`depth`"),
        ({"tests": "no"}, InvalidRequestError, "`tests`"),
    ],
)
def test_bad_options(open_repo, options, error, message):
    with pytest.raises(error, match=message):
        open_repo(LAYERS | {"docs/a.md": "# A", "node_modules/x/a.js": "x"}).diagram(**options)
