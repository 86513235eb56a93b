"""An index that was kept up to date equals one built from nothing, and cites only what is there."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from repomap import RepoMap, Settings
from repomap.base.wire import to_wire
from repomap.index.workspace_index import WorkspaceIndex
from repomap.search.scope import Scope
from repomap.search.where import search

quick = settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))

PATHS = ["a.py", "b.py", "pkg/a.py", "pkg/b.py", "pkg/deep/c.py", "web/a.ts", "web/b.ts", "tests/test_a.py", "notes.md"]
LINES = [
    "import a",
    "import b",
    "from pkg import a",
    "from . import b",
    "from pkg.deep.c import pay",
    "def pay(): ...",
    "class Cart:\n    def total(self): ...",
    "import { pay } from './a'",
    "export function pay() {}",
    "# Paying\nSee [the cart](pkg/a.py).",
    "# @generated",
    "def broken(:",
]
paths = st.sampled_from(PATHS)
texts = st.lists(st.sampled_from(LINES), max_size=4).map("\n".join)
folders = st.sampled_from(["pkg", "web", "pkg/deep", "tests"])
ignores = st.lists(st.sampled_from(["a.py", "pkg/", "!pkg/a.py", "*.ts", "deep", "!a.py"]), max_size=2).map("\n".join)
steps = st.one_of(
    st.tuples(st.just("write"), paths, texts),
    st.tuples(st.just("write"), paths, texts),
    st.tuples(st.just("write"), st.sampled_from([".gitignore", "pkg/.gitignore"]), ignores),
    st.tuples(st.just("rename"), paths, paths),
    st.tuples(st.just("rename"), folders, st.sampled_from(["pkg", "web", "lib"])),
    st.tuples(st.just("delete"), paths | folders, st.none()),
    st.tuples(st.just("buffer"), paths, texts | st.none()),
)


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def apply(root, action, path, argument):
    file = root / path
    if action == "write":
        write(file, argument)
    elif action == "rename" and file.exists() and not (root / argument).is_dir():
        (root / argument).parent.mkdir(parents=True, exist_ok=True)
        file.rename(root / argument)
    elif action == "delete" and file.exists():
        shutil.rmtree(file) if file.is_dir() else file.unlink()


def contents(repo):
    def read(snapshot):
        return {
            path: (file, list(snapshot.symbols(path)), list(snapshot.chunks(path)))
            for path, file in snapshot.files.items()
        }

    return repo._session.answer(read), to_wire(repo.graph(), Path("/"))


def ranking(repo):
    return repo._session.answer(lambda snapshot: search(snapshot, None, "pay the cart total", 20, Scope()).hits)


@quick
@given(
    first=st.dictionaries(paths, texts, min_size=3),
    changes=st.lists(steps, min_size=3, max_size=8),
    watch=st.booleans(),
)
def test_incremental_equals_fresh(first, changes, watch):
    with tempfile.TemporaryDirectory() as scratch:
        root, copy = Path(scratch, "root"), Path(scratch, "copy")
        for path, text in first.items():
            write(root / path, text)
        buffers = {}
        with RepoMap(root, settings=Settings(cache_dir=Path(scratch, "kept"), words_only=True), watch=watch) as repo:
            for action, path, argument in changes:
                contents(repo)
                apply(root, action, path, argument)
                if action == "buffer":
                    repo.set_buffer(path, argument)
                    buffers[path] = argument
            shutil.copytree(root, copy)
            unsaved = {path: text for path, text in buffers.items() if text is not None}
            for path, text in unsaved.items():
                write(copy / path, text)
            with RepoMap(copy, settings=Settings(cache_dir=Path(scratch, "fresh"), words_only=True)) as fresh:
                assert contents(repo) == contents(fresh)
                assert unsaved or ranking(repo) == ranking(fresh)


@quick
@given(
    comments=st.lists(st.text("aé😀支\f\u2028\x85\t ", max_size=6), min_size=2, max_size=4),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    file_encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    positions=st.sampled_from([("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)]),
    final_newline=st.booleans(),
)
def test_every_cited_range_holds_the_cited_text(comments, ending, file_encoding, positions, final_newline):
    lines = []
    for number, comment in enumerate(comments):
        lines += [
            f"/*{comment}*/",
            f"/*{comment}*/function pay{number}() {{",
            f"  /*{comment}*/ log('déjà {number}')",
            "}",
        ]
    encoding, codec, width = positions
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root").resolve()
        root.mkdir()
        (root / "a.js").write_bytes((ending.join(lines) + ending * final_newline).encode(file_encoding))
        index = WorkspaceIndex(root, Settings(cache_dir=Path(scratch, "cache")))
        index.sync()
        for number in range(len(comments)):
            for question, cited in ((f"pay{number}", f"pay{number}"), (f'"déjà {number}"', f"déjà {number}")):
                hit = to_wire(search(index.snapshot(), None, question, 1, Scope()).hits[0], root, encoding)
                start, end = hit["location"]["range"]["start"], hit["location"]["range"]["end"]
                line = lines[start["line"]].encode(codec)
                assert line[start["character"] * width : end["character"] * width].decode(codec) == cited
                assert hit["startLine"] <= 4 * number + 2 < hit["endLine"] == 4 * number + 4
                preview = hit["preview"].split("\n")
                assert preview == lines[hit["previewLine"] - 1 :][: len(preview)]
        index.close()
