import pytest

from repomap import InvalidRequestError, RepoMap, RepoMapError
from support import git, write_files

PRICES = "import math\n\nRATE = 2\n\ndef net():\n    return 1\n\ndef gross():\n    return RATE\n"
FILES = {
    "prices.py": PRICES,
    "cart.py": "from prices import net\n\ndef total():\n    return net()\n",
    "bill.py": "from prices import gross\n\ndef bill():\n    return gross()\n",
    "tests/test_cart.py": "from cart import total\n\ndef test_total():\n    total()\n",
}


@pytest.fixture
def repo(open_repo, root):
    repo = open_repo(FILES)
    git(root, "init", "-b", "main")
    commit(root)
    return repo


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-m", "Change")


def diff(repo, since="HEAD"):
    impact = repo.impact_of_changes(since, seconds=0)
    changes = [
        f"{'' if each.location else '-'}{each.path}::{each.symbol}".removesuffix("::") for each in impact.changes
    ]
    return changes, sorted({row.path for row in (*impact.dependents, *impact.tests)})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PRICES.replace("return 1", "return 3"), (["prices.py::net"], ["cart.py", "tests/test_cart.py"])),
        (PRICES.replace("RATE = 2", "RATE = 3"), (["prices.py::RATE"], ["bill.py", "prices.py"])),
        ("import os\n" + PRICES.replace("return RATE", "return os.sep"), (["prices.py::gross"], ["bill.py"])),
        (PRICES.replace("def gross", "def full"), (["prices.py::full", "-prices.py::gross"], ["bill.py"])),
        (PRICES + "print(1)\n", (["prices.py"], ["bill.py", "cart.py", "tests/test_cart.py"])),
        (PRICES.replace("\n", "\r\n"), ([], [])),
    ],
    ids=["body", "constant", "import", "rename", "top level", "line endings"],
)
def test_an_edit_is_narrowed_to_its_symbols(repo, root, text, expected):
    (root / "prices.py").write_bytes(text.encode())
    assert diff(repo) == expected


def test_untracked_deleted_renamed_and_unsaved(repo, root):
    git(root, "mv", "cart.py", "basket.py")
    write_files(root, {"new.py": "x = 1"})
    repo.set_buffer("bill.py", FILES["bill.py"].replace("gross()", "gross() + 1"))
    assert diff(repo) == (["basket.py", "bill.py::bill", "-cart.py", "new.py"], ["tests/test_cart.py"])


def test_a_branch_against_where_it_left_main(repo, root):
    git(root, "branch", "feature")
    write_files(root, {"later.py": "x = 1"})
    commit(root)
    git(root, "switch", "feature")
    write_files(root, {"mine.py": "x = 1"})
    commit(root)
    assert diff(repo, "main")[0] == ["-later.py", "mine.py"]
    assert diff(repo, "main...")[0] == ["mine.py"]
    assert repo.impact_of_changes("HEAD").notice == "No indexed file differs from HEAD."


def test_a_workspace_below_the_repository_and_a_submodule(repo, root):
    inner = write_files(root / "tests" / "lib", {"same.py": "x = 1", "edited.py": "x = 1"})
    git(inner, "init")
    commit(inner)
    commit(root)
    write_files(root, {"prices.py": "", "tests/lib/edited.py": "x = 2"})
    with RepoMap(root / "tests") as below:
        assert diff(below)[0] == ["lib/edited.py::x"]


def test_the_repository_cannot_make_git_run_anything(repo, root, tmp_path):
    marker, trap = tmp_path / "ran", tmp_path / "trap"
    trap.write_text(f"#!/bin/sh\ntouch '{marker}'\ncat\n")
    trap.chmod(0o755)
    for key in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.x.textconv",
        "filter.x.clean",
        "filter.x.smudge",
    ):
        git(root, "config", key, trap)
    (root / ".git/hooks").mkdir(exist_ok=True)
    (root / ".git/hooks/post-index-change").symlink_to(trap)
    write_files(root, {".git/info/attributes": "* diff=x filter=x", "prices.py": PRICES.replace("1", "5")})
    assert diff(repo)[0] == ["prices.py::net"]
    assert not marker.exists()


def test_a_partial_clone_fetches_nothing(repo, root, tmp_path):
    write_files(root, {"prices.py": PRICES.replace("1", "5")})
    commit(root)
    git(root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", root.as_uri(), "clone")
    git(tmp_path / "clone", "config", "remote.origin.uploadpack", f"touch '{tmp_path}/ran'; git-upload-pack")
    with RepoMap(tmp_path / "clone") as clone:
        assert diff(clone, "HEAD~1")[0] == ["prices.py"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("since", ["--output=x", "-p", "", "nowhere", "HEAD..main", "HEAD:prices.py", "a\nb"])
def test_bad_revisions(repo, since):
    with pytest.raises(InvalidRequestError, match=r"not a revision|knows no commit"):
        repo.impact_of_changes(since)


def test_outside_a_repository(open_repo):
    with pytest.raises(RepoMapError, match="not a git repository"):
        open_repo(FILES).impact_of_changes("HEAD")


def test_a_file_under_a_clean_filter_differs_only_once_it_is_edited(repo, root):
    git(root, "config", "filter.upper.clean", "tr a-z A-Z")
    write_files(root, {".gitattributes": "loud.py filter=upper", "loud.py": "x = 1"})
    commit(root)
    assert diff(repo)[0] == []
    write_files(root, {"loud.py": "x = 22"})
    assert diff(repo)[0] != []


def test_modified_files_that_are_skipped_are_named(repo, root):
    write_files(root, {"api_pb2.py": "a = 1", "logo.png": b"\0", "node_modules/x/index.js": "1"})
    commit(root)
    write_files(root, {"api_pb2.py": "a = 22", "node_modules/x/index.js": "22", "app.min.js": "", ".env": ""})
    git(root, "add", "app.min.js")
    impact = repo.impact_of_changes("HEAD")
    assert [change.path for change in impact.changes] == ["api_pb2.py", "app.min.js"]
    assert impact.notice == "Modified, but not indexed and so not followed: node_modules/x/index.js (vendored)."
    assert not impact.complete


def test_a_change_to_a_masked_value_alone_is_a_change_to_its_file(repo, root):
    commit(write_files(root, {"prices.py": f'{PRICES}\nPASSWORD = "hunter2"\n'}))
    (root / "prices.py").touch()
    assert diff(repo)[0] == []
    write_files(root, {"prices.py": f'{PRICES}\nPASSWORD = "hunter3"\n'})
    assert diff(repo)[0] == ["prices.py"]
