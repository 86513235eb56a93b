import dataclasses
import zlib

from repomap import Settings
from support import eventually, write_files

FILES = {"pay.py": "def charge(): ...", "shop.py": "from pay import charge\n\ncharge()\nswordfish()"}


def stored(repo):
    return sorted(repo._session.index.folder.glob("*.uses/*/*"))


def holds(repo, word):
    return any(word in zlib.decompress(file.read_bytes()) for file in stored(repo))


def lines(repo):
    return [use.line for use in repo.references("charge", seconds=0).references]


def test_uses_are_stored_when_first_needed_and_a_damaged_file_is_read_again(open_repo):
    repo = open_repo(FILES)
    assert repo.symbols("charge")
    assert stored(repo) == []
    assert lines(repo) == [1, 3]
    whole = [file.read_bytes() for file in stored(repo)]
    for file in stored(repo):
        file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert lines(open_repo()) == [1, 3]
    assert list(map(zlib.decompress, whole)) == [zlib.decompress(file.read_bytes()) for file in stored(repo)]


def test_nothing_is_kept_of_a_buffer_or_of_a_file_that_is_gone(open_repo, root):
    repo = open_repo(FILES)
    repo.set_buffer("new.py", "from pay import charge\nmarlin()")
    assert lines(repo) == [1, 1, 3]
    assert (holds(repo, b"swordfish"), holds(repo, b"marlin")) == (True, False)
    (root / "shop.py").unlink()
    assert lines(repo) == [1]
    assert not holds(repo, b"swordfish")


def test_many_files_are_read_by_children_with_progress(open_repo, root):
    code = "from pay import charge\n" + "charge()\n" * 200
    write_files(root, {f"m{number}.py": f"{code}# {number}" for number in range(120)})
    activities = []
    repo = open_repo(FILES, on_progress=activities.append)
    assert len(lines(repo)) == 120 * 201 + 2
    assert [(each.done, each.total) for each in activities if "uses" in each.message][-1] == (122, 122)


def test_a_watched_workspace_stores_them_unasked(open_repo):
    repo = open_repo(FILES, watch=True, settings=dataclasses.replace(Settings.load(), words_only=True))
    eventually(lambda: len(stored(repo)) == len(FILES))
    assert holds(repo, b"swordfish")


def test_strings_are_stored_read_again_if_damaged_or_of_another_version_and_go_with_their_file(open_repo, root):
    repo = open_repo({"pay.py": "def charge(): ...", "names.py": "HOOK = 'pay.charge'"})
    top = repo._session.index.folder / "index.strings"

    def hooks():
        return [row.path for row in open_repo().impact("charge", seconds=0).dependents]

    def holders():
        return [file for file in top.glob("*/*") if b"pay.charge" in zlib.decompress(file.read_bytes())]

    assert hooks() == ["names.py"]
    (file,) = holders()
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert (hooks(), holders()) == (["names.py"], [file])
    file.parent.rename(top / "another-version")
    assert (hooks(), holders()) == (["names.py"], [file])
    (root / "names.py").unlink()
    assert (hooks(), holders()) == ([], [])
