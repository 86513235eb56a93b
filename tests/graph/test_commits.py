import pytest

from repomap import RepoMap, RepoMapError
from support import commit_all, git, run, words_only, write_files

NET = "def net(price):\n    rate = lookup(price.country)\n    amount = price.amount / (1 + rate)\n    return amount\n"
GROSS = "def gross(price):\n    return price.amount\n"


@pytest.fixture
def shop(root):
    def step(message, files=None, *command):
        write_files(root, files or {})
        if command:
            git(root, *command)
        commit_all(root, message)

    git(root, "init", "-b", "main")
    step("Start", {"old/prices.py": f"{NET}\n{GROSS}", "old/rates.toml": "a = 0", "cart.py": "x = 0"})
    rounded = NET.replace("return amount", "return round(amount)")
    step("Round", {"old/prices.py": f"{rounded}\n{GROSS}", "old/rates.toml": "a = 1"})
    step(
        "Add a fee", {"old/prices.py": f"{rounded}\n{GROSS[:-1]} + 1\n", "old/rates.toml": "a = 2", "cart.py": "x = 1"}
    )
    step("Move the folder", None, "mv", "old", "shop")
    renamed = rounded.replace("def net", "def untaxed")
    step("Rename", {"shop/prices.py": f"{renamed}\n{GROSS[:-1]} + 1\n"})
    step("Split", {"shop/prices.py": f"{GROSS[:-1]} + 1\n", "shop/[tax] é.py": f"import math\n\n{renamed}"})
    return root


def history(root, target, **options):
    with RepoMap(root, settings=words_only()) as repo:
        return repo.history(target, **options)


def subjects(found):
    return [commit.subject for commit in found.commits]


def test_a_file_is_followed_through_renames_also_a_staged_one(shop):
    git(shop, "mv", "shop/prices.py", "shop/amounts.py")
    found = history(shop, "shop/amounts.py")
    assert subjects(found) == ["Split", "Rename", "Move the folder", "Add a fee", "Round", "Start"]
    assert (found.commits[-1].path, found.commits[-1].author, found.complete) == ("old/prices.py", "test", True)
    assert [(each.path, each.commits, each.of) for each in found.changed_with] == [("shop/rates.toml", 3, 5)]
    cut = history(shop / "shop", "amounts.py", limit=2)
    assert (subjects(cut), cut.complete, cut.changed_with[0].path) == (["Split", "Rename"], False, "rates.toml")


def test_a_symbol_has_only_its_own_commits_through_a_move_and_a_new_name(shop):
    assert [(each.subject, each.change, each.path, each.symbol) for each in history(shop, "untaxed").commits] == [
        ("Split", "renamed", "shop/[tax] é.py", "untaxed"),
        ("Rename", "renamed", "shop/prices.py", "untaxed"),
        ("Move the folder", "renamed", "shop/prices.py", "net"),
        ("Round", "modified", "old/prices.py", "net"),
        ("Start", "added", "old/prices.py", "net"),
    ]
    assert subjects(history(shop, "gross")) == ["Move the folder", "Add a fee", "Start"]
    assert subjects(history(shop.parent, "project/shop")) == ["Split", "Rename", "Move the folder"]


def test_impact_lists_what_changes_with_a_file_apart_from_its_edges(shop):
    write_files(shop, {"shop/prices.py": GROSS})
    with RepoMap(shop, settings=words_only()) as repo:
        for impact in (repo.impact("gross", seconds=0), repo.impact_of_changes("HEAD", seconds=0)):
            assert ([each.path for each in impact.changed_with], impact.dependents) == (["shop/rates.toml"], ())


def test_no_program_of_the_repository_is_run(shop):
    trap = f"touch {shop}/ran; cat"
    write_files(shop, {".gitattributes": "*.py diff=trap filter=trap\n"})
    for key in ("diff.trap.textconv", "diff.external", "filter.trap.clean", "core.pager", "core.fsmonitor"):
        git(shop, "config", key, trap)
    done = run(shop, "history", "untaxed")
    assert done.stdout.splitlines()[1].endswith(" test: Rename (renamed from shop/prices.py::net)")
    assert not (shop / "ran").exists()


def test_authors_have_the_names_that_the_mailmap_gives(shop):
    write_files(shop, {".mailmap": "The Shop <test@example.invalid>"})
    assert {commit.author for commit in history(shop, "gross").commits} == {"The Shop"}


def test_a_partial_clone_gives_the_commits_of_the_file_until_it_is_completed(shop, tmp_path):
    git(shop, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", shop.as_uri(), "partial")
    clone = tmp_path / "partial"
    found = history(clone, "gross")
    assert subjects(found) == subjects(history(shop, "shop/prices.py"))
    assert (found.complete, {commit.symbol for commit in found.commits}) == (False, {""})
    assert "partial clone" in found.notice
    git(clone, *found.notice.split("`")[1].split()[1:])
    found = history(clone, "gross")
    assert (subjects(found), found.complete) == (["Move the folder", "Add a fee", "Start"], True)


def test_a_partial_clone_says_that_it_may_miss_a_rename(shop, tmp_path):
    git(shop, "config", "uploadpack.allowFilter", "true")
    git(shop, "mv", "shop/[tax] é.py", "shop/tax.py")
    commit_all(write_files(shop, {"shop/tax.py": (shop / "shop/tax.py").read_text() + "x = 1\n"}), "Move and edit")
    git(tmp_path, "clone", "--filter=blob:none", shop.as_uri(), "partial")
    found = history(tmp_path / "partial", "shop/tax.py")
    assert (subjects(found), found.complete, "rename" in found.notice) == (["Move and edit"], False, True)
    git(tmp_path, "clone", "--filter=tree:0", shop.as_uri(), "treeless")
    with pytest.raises(RepoMapError, match="partial clone"):
        history(tmp_path / "treeless", "shop/tax.py")


def test_each_lack_of_history_is_named(shop, tmp_path):
    git(tmp_path, "clone", "--depth=2", shop.as_uri(), "shallow")
    found = history(tmp_path / "shallow", "shop/prices.py")
    assert (subjects(found), found.complete, "shallow clone" in found.notice) == (["Split"], False, True)
    assert history(write_files(shop, {"new.py": "x = 1"}), "new.py").notice == "No commit holds it yet."
    plain = write_files(tmp_path / "plain", {"a.py": "x = 1"})
    with pytest.raises(RepoMapError, match="is in no git repository"):
        history(plain, "a.py")
    git(plain, "init")
    with pytest.raises(RepoMapError, match="has no commit yet"):
        history(plain, "a.py")
