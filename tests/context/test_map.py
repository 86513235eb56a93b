import json
import os
import pty
import re
import shlex
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml

from context.shop import SHOP
from repomap import InvalidRequestError, RepoMap
from support import git, run, write_files


def test_the_map_holds_the_diagram_modules_cycles_documents_and_coverage(open_repo):
    repo = open_repo({**SHOP, "shop/store/cache.py": "from shop.auth.session import Session\nimport json\n"})
    markdown = re.sub(r"\]\([^)]*\)", "]", repo.map().markdown)
    for expected in (
        "# Repository map\n\nSells things on the web.\n",
        f"```mermaid\n{repo.diagram(tests=False).mermaid.rstrip()}\n```",
        "| [`shop/auth/`] | 2 | Sign-in and sessions. | [`Session`] |",
        "| [`shop/store/`] | 2 | Keeps rows on disk. | [`load_row`] |",
        "| [`tests/`] | 1 | Tests |",
        "  - [`store/cache.py`] imports [`auth/session.py`]",
        "| [`docs/guide.md`] | Guide |",
        "| [`INV-AUTH-RENEW`] | Session.renew never shortens a session. | no |",
        "Read from 7 source files (1 in tests) and 5 documents.",
        "Of 6 imports: 5 resolved here, 1 external, 0 unresolved.",
    ):
        assert expected in markdown


@pytest.mark.parametrize(
    ("files", "purpose"),
    [
        ({"a/package.json": '{"description": "Draws | charts"}', "a/x.js": "x\n"}, r"Draws \| charts"),
        ({"a/x.go": "// Package a draws charts.\npackage a\n"}, "Package a draws charts."),
        ({"a/mod.rs": "//! Draws [`Chart`]s in <img> tags.\n"}, r"Draws Charts in \<img\> tags."),
        ({"a/package.json": "[", "a/x.js": "x\n", "a/README.md": "# Charts of all kinds\n"}, "Charts of all kinds"),
    ],
)
def test_a_purpose_comes_from_the_modules_own_docs(open_repo, files, purpose):
    assert f"| [`a/`](a) | 1 | {purpose} |" in open_repo({**files, "b/y.py": "y = 1\n"}).map().markdown


def test_the_bytes_depend_on_nothing_but_the_project(open_repo, root, tmp_path, isolated):
    files = {**SHOP, "README.md": SHOP["README.md"] + "See [the map](repo-map.md).\n"}
    files |= {
        ".gitignore": "_version.py\n*_pb2.py\n",
        "shop/web/about.py": "from shop._version import number\nimport shop.api_pb2\n",
    }
    expected = open_repo(files).map().markdown

    other = write_files(tmp_path / "another name", {**files, "notes.log": "x", "logo.png": b"\0", ".env": "A=1"})
    write_files(other, {"shop/_version.py": "number = 1\n", "shop/api_pb2.py": ""})
    git(other, "init")
    write_files(isolated, {"config/git/ignore": "views.py\nguide.md\n"})
    write_files(other, {"repo-map.md": "# Old\n", "docs/old-map.md": expected, ".repomap.toml": 'include = ["docs"]'})
    with RepoMap(other) as repo:
        repo.set_buffer("shop/unsaved.py", "import shop.auth\n")
        assert not repo.symbols("check_password")
        assert repo.map().markdown == expected


def test_the_map_does_not_drift_when_lines_move(open_repo, root):
    repo = open_repo(SHOP)
    before = repo.map().markdown
    write_files(root, {"shop/store/rows.py": "LIMIT = 5\n\n" + SHOP["shop/store/rows.py"]})
    assert repo.map().markdown == before


def test_links_work_from_where_the_map_is_written(root):
    write_files(root, {**SHOP, "docs/a (b) #1.md": "# Odd\n"})
    assert run(root, "map", "--output", "site/maps/map.md").returncode == 0
    links = re.findall(r"\]\(([^)]*)\)", (root / "site/maps/map.md").read_text(encoding="utf-8"))
    assert "../../docs/a%20%28b%29%20%231.md" in links
    assert all((root / "site/maps" / unquote(link)).exists() for link in links)


def test_a_folder_that_nothing_imports_is_still_a_module(open_repo):
    files = {f"shop/web/page{n}.py": "import shop.auth\n" for n in range(9)}
    files |= {"tools/sync/README.md": "Copies rows to a mirror.\n", "tools/sync/src/main.go": "package main\n"}
    assert re.search(r"tools/sync.* 1 . Copies rows to a mirror", open_repo({**SHOP, **files}).map().markdown)


def test_many_documents_fold_into_folders(open_repo):
    files = {f"docs/{folder}/page{n}.md": f"# Page {n}\n" for folder in ("api", "howto") for n in range(50)}
    markdown = open_repo(files).map().markdown
    assert "| [`docs/howto/`](docs/howto) | 50 documents |" in markdown
    assert "[`docs/api/page49.md`]" in markdown


def test_the_hook_fails_with_a_diff_when_the_map_has_drifted(root):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    check, file = shlex.split(hook["entry"])[1:], root / "repo-map.md"
    write_files(root, SHOP)
    assert (run(root, *check).returncode, file.exists()) == (1, False)
    assert run(root, "map").stdout == "Wrote repo-map.md.\n"
    file.write_bytes(written := file.read_bytes().replace(b"\n", b"\r\n"))
    assert run(root, *check).returncode == 0

    write_files(root, {"docs/new.md": "# New\n"})
    drifted = run(root, *check)
    assert (drifted.returncode, file.read_bytes()) == (1, written)
    assert "+| [`docs/new.md`](docs/new.md) | New |" in drifted.stdout


def test_a_file_is_replaced_only_with_consent(root):
    file = write_files(root, {**SHOP, "repo-map.md": "Mine\n"}) / "repo-map.md"

    def answering(answer):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        done = run(root, "map", stdin=terminal)
        os.close(keyboard), os.close(terminal)
        assert "Replace repo-map.md? [y/N]" in done.stderr
        return done.returncode, file.read_text(encoding="utf-8") == "Mine\n"

    refused = run(root, "map")
    assert (refused.returncode, "--force" in refused.stderr) == (2, True)
    assert answering(b"\n") == (1, True)
    assert answering(b"y\n") == (0, False)


def test_force_replaces_a_link_and_not_its_target(root, tmp_path):
    (tmp_path / "outside.md").write_text("Private\n")
    write_files(root, SHOP).joinpath("repo-map.md").symlink_to(tmp_path / "outside.md")
    assert "Private" not in run(root, "map", "--check").stdout
    assert json.loads(run(root, "map", "--force", "--json").stdout)["current"]
    assert (tmp_path / "outside.md").read_text() == "Private\n"
    assert not (root / "repo-map.md").is_symlink()


def test_an_empty_project_and_a_bad_output(open_repo):
    repo = open_repo()
    assert "There is no code to draw." in repo.map().markdown
    for output in (".", "", ".."):
        with pytest.raises(InvalidRequestError, match="must name a file"):
            repo.map(output)


def test_a_long_cycle_is_shortened(open_repo):
    text = open_repo({f"m{i}.py": f"import m{(i + 1) % 300}" for i in range(300)}).map().markdown
    cycles = text.partition("## Cycles")[2].partition("## ")[0]
    assert " → 292 more → " in cycles
    assert cycles.count(" imports ") == 8
