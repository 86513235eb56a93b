import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from repomap import RepoMap, Settings
from repomap.files.tree import Tree
from support import git, write_files

PATHS = ["a.py", "b.txt", "[x].py", "a b", "#c", "gen/a.py", "gen/keep.py", "gen/b/a.py", "b/gen/a.py", "b/b/b.txt"]
STEPS = ["*", "**", "a.py", "*.py", "gen", "b", "?", "[ab]*", "[!a]*", "[^a]*", "keep.py", r"\[x\].py", r"\#c", "a b "]
patterns = st.builds(
    lambda negate, anchor, steps, slash: negate + anchor + "/".join(steps) + slash,
    st.sampled_from(["", "", "!"]),
    st.sampled_from(["", "/"]),
    st.lists(st.sampled_from(STEPS), min_size=1, max_size=3),
    st.sampled_from(["", "/"]),
)


def walked(root):
    return sorted(candidate.path for candidate in Tree(root, Settings.load()).walk().candidates)


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(top=st.lists(patterns, max_size=4), nested=st.lists(patterns, max_size=2))
@example(top=["*", "!*/", "!*.py"], nested=[])
@example(top=["gen/*", "!gen/keep.py"], nested=[])
@example(top=["gen/", "!gen/keep.py", "[[:alpha:]].txt"], nested=["!b.txt"])
def test_the_walk_agrees_with_git(root, top, nested):
    if not (root / ".git").exists():
        git(write_files(root, dict.fromkeys(PATHS, "x")), "init")
    (root / ".gitignore").write_text("\n".join(top))
    (root / "b/.gitignore").write_text("\n".join(nested))
    assert walked(root) == sorted(git(root, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1])


def test_ignore_files_apply_without_a_repository_and_changes_need_no_restart(open_repo, root, settings):
    files = {f"web/{path}.py": f"def in_{path[-1]}(): ..." for path in ("gen/a", "gen/keep", "b")}
    repo = open_repo(files | {"web/.gitignore": "gen/*\n!gen/keep.py\n"}, watch=True)
    assert sorted(hit.path for hit in repo.symbols("in")) == ["web/b.py", "web/gen/keep.py"]
    (root / "web/.gitignore").write_text("gen/*\n!gen/keep.py\nb.py\n")
    assert [hit.path for hit in repo.symbols("in")] == ["web/gen/keep.py"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_ignore_file_saved_on_windows(root, encoding):
    write_files(root, {".gitignore": "a.py\r\nb.py\r\n".encode(encoding), "a.py": "", "b.py": "", "c.py": ""})
    assert walked(root) == [".gitignore", "c.py"]


@pytest.mark.parametrize("version", [2, 3, 4])
def test_tracked_files_are_never_ignored(root, version):
    tracked = ["build/" + "long" * 50 + ".py", "build/tool.py", "z.json"]
    git(write_files(root, dict.fromkeys([*tracked, "build/out.py", "other.json", "out/a.py"], "")), "init")
    git(root, "add", *tracked[:2])
    git(root, "add", *(["--intent-to-add"] if version == 3 else []), tracked[2])
    git(root, "update-index", "--index-version", version)
    write_files(root, {".gitignore": "build/\nout/\n*.json\n.gitignore\n!out.py"})
    assert walked(root) == tracked


def test_personal_ignore_files(root, isolated):
    git(write_files(root, {"a.py": "", "b.py": "", "c.py": ""}), "init")
    write_files(isolated, {"gitconfig": f"[core]\n\texcludesFile = {isolated}/mine\n", "mine": "a.py"})
    write_files(root, {".git/info/exclude": "b.py"})
    assert walked(root) == ["c.py"]


def test_a_folder_inside_a_repository_follows_the_rules_above_it(root):
    files = {".gitignore": "*.log\n/apps/web/out\n", "apps/.gitignore": "web/b.py"}
    git(write_files(root, files | {f"apps/web/{name}": "" for name in ("a.py", "b.py", "x.log", "out/c.py")}), "init")
    assert walked(root / "apps/web") == ["a.py"]


@pytest.mark.parametrize("rule", ["*", "build/", ".*", "/.hidden/build/proj"])
def test_the_roots_own_path_is_never_judged(root, rule):
    git(write_files(root, {".gitignore": rule, ".hidden/build/proj/a.py": "def found(): ..."}), "init")
    with RepoMap(root / ".hidden/build/proj") as repo:
        assert [hit.path for hit in repo.symbols("found")] == ["a.py"]


def test_include_adds_and_exclude_removes(root):
    paths = ["a.py", "docs/a.md", "gen/api.py", "gen/other.py", "vendor/ours/a.go", "vendor/theirs/a.go", ".env"]
    rules = 'include = ["./gen/api.py", "vendor/ours", ".env"]\nexclude = ["docs/", ".*ignore", "*.toml"]'
    write_files(root, dict.fromkeys(paths, "") | {".gitignore": "gen/", ".repomap.toml": rules})
    assert walked(root) == ["a.py", "gen/api.py", "vendor/ours/a.go"]


def test_exclude_can_keep_one_folder_only(root):
    write_files(root, {"a.py": "", "src/b.py": "", "lib/c.py": "", ".repomap.toml": 'exclude = ["/*", "!/src"]'})
    assert walked(root) == ["src/b.py"]


def test_a_pattern_made_to_backtrack_ends(root):
    write_files(root, {".gitignore": "*a" * 40 + "*b\n" + "**/a/" * 30 + "b", "a" * 200: "", "a/" * 40 + "c": ""})
    assert len(walked(root)) == 3


def gits_answer(folder):
    listed = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return sorted(listed.split("\0")[:-1])


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
def test_a_linked_worktree_and_a_split_index_get_gits_answer(root, tmp_path, hashing):
    write_files(root, {".gitignore": "gen/", "gen/kept.py": "", "a.py": ""})
    git(root, "init", f"--object-format={hashing}")
    git(root, "add", "--force", ".")
    git(root, "commit", "-m", "First")
    git(root, "update-index", "--split-index")
    git(root, "worktree", "add", tmp_path / "linked")
    write_files(root, {".git/info/exclude": "mine.py"})
    for folder in (root, tmp_path / "linked"):
        write_files(folder, {"gen/made.py": "", "mine.py": ""})
        assert walked(folder) == gits_answer(folder) == [".gitignore", "a.py", "gen/kept.py"]


def test_gits_settings_count_wherever_they_stand(root, isolated):
    git(write_files(root, {".gitignore": "*.LOG", "a.py": "", "b.py": "", "c.log": ""}), "init")
    write_files(isolated, {"gitconfig": "[include]\npath = more", "more": f"[core]\nexcludesFile = {isolated}/a"})
    write_files(isolated, {"a": "a.py", "b": "b.py"})
    assert walked(root) == gits_answer(root) == [".gitignore", "b.py", "c.log"]
    git(root, "config", "core.excludesFile", isolated / "b")
    git(root, "config", "core.ignoreCase", "true")
    assert walked(root) == gits_answer(root) == [".gitignore", "a.py"]
    assert set(Tree(root, Settings.load()).walk().skipped.values()) == {"ignored by your git settings"}


def test_without_git_the_ignore_files_apply_and_a_notice_says_what_is_unknown(open_repo, root, monkeypatch):
    git(write_files(root, {".gitignore": "b.py", "a.py": "", "b.py": ""}), "init")
    monkeypatch.setenv("PATH", "")
    status = open_repo().status()
    assert (status.skipped_paths, ["not on the PATH" in notice for notice in status.notices]) == (
        {"ignored": ("b.py",)},
        [True],
    )
