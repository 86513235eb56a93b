import dataclasses
import json

import pytest

from repomap import Settings
from support import git, write_files

PLOT = {"output_type": "display_data", "data": {"image/png": "iVBORw0K" * 200_000, "text/plain": ["zqxjoutput"]}}
CELLS = [
    {"cell_type": "markdown", "source": ["# Churn study\n", "Which subscribers leave?"]},
    {"cell_type": "code", "outputs": [], "source": ["%matplotlib inline\n", "!pip list\n", "from prep import clean"]},
    {"cell_type": "code", "outputs": [], "source": ["%%bash\n", "def not_python():"]},
    {"cell_type": "code", "outputs": [PLOT], "source": ["def größe(rows):\n", '    return clean(rows, "\\n")']},
]


def notebook(cells=CELLS, language="python", **options):
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, **options).encode()


def line_with(content, text):
    return content[: content.index(text)].count(b"\n") + 1


@pytest.fixture
def open_study(open_repo):
    settings = dataclasses.replace(Settings.load(), words_only=True)
    return lambda content: open_repo({"prep.py": "def clean(): ...", "study.ipynb": content}, settings=settings)


def test_cells_give_symbols_imports_and_hits_at_their_lines_in_the_file(open_study):
    repo = open_study(content := notebook(indent=1))
    symbols = [(hit.name, hit.start_line) for hit in repo.symbols() if hit.path == "study.ipynb"]
    assert symbols == [("größe", line_with(content, b"def gr"))]
    assert [(edge.to, edge.line) for edge in repo.graph().edges] == [("prep.py", line_with(content, b"from prep"))]
    assert line_with(content, b"return clean") in [each.line for each in repo.references("clean").references]
    assert repo.where("subscribers leave").hits[0].location.line == line_with(content, b"Which subscribers")
    assert (repo.where("zqxjoutput").hits, repo.status().warnings) == ((), {})


def test_running_a_notebook_again_is_no_change(open_study, root):
    repo = open_study(notebook(indent=1))
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "First")
    write_files(root, {"study.ipynb": notebook(indent=1).replace(b"zqxjoutput", b"other")})
    assert repo.impact_of_changes("HEAD").changes == ()


def test_notebooks_of_other_shapes(open_study):
    repo = open_study(notebook([cell | {"source": "".join(cell["source"])} for cell in CELLS]))
    assert [hit.name for hit in repo.symbols("größe")] == ["größe"]
    assert "line numbers are approximate" in repo.status().warnings["study.ipynb"]

    repo = open_study(notebook(language="R", indent=1))
    assert (repo.symbols("größe"), repo.where("subscribers").hits[0].path) == ((), "study.ipynb")
    for content in (b"{", b"[]", b'{"cells": [{"cell_type": "code", "source": [1]}]}'):
        assert open_study(content).status().skipped_paths == {"not a valid notebook": ("study.ipynb",)}
