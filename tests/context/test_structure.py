import random
from collections import Counter

import pytest

from repomap import InvalidRequestError
from support import run


def test_a_chain_is_one_box_and_importers_come_first(open_repo):
    files = {"src/main/db/rows.py": "x = 1", "src/main/web/views.py": "#\nfrom ..db import rows", "notes.md": "# Notes"}
    structure = open_repo(files).structure()
    assert [(box.label, box.parent) for box in structure.boxes] == [
        ("project", -1),
        ("src/main", 0),
        ("web", 1),
        ("views.py", 2),
        ("db", 1),
        ("rows.py", 4),
    ]
    assert structure.imports == ((3, 5, 2, "import", False),)


@pytest.mark.parametrize("seed", range(4))
def test_any_crowd_is_split_into_boxes_that_can_be_drawn(open_repo, seed):
    chance = random.Random(seed)
    shapes = chance.sample(["m{}", "part{}/m", "test_m{}", "same_{}"], seed + 1)
    names = [shape.format(number) for shape in shapes for number in range(chance.randint(30, 200))]
    imports = {
        name: "".join(f"import {each.replace('/', '.')}\n" for each in chance.sample(names, seed)) for name in names
    }
    boxes = open_repo({f"{name}.py": f"{text}def work(): ..." for name, text in imports.items()}).structure().boxes
    assert sorted(box.path for box in boxes if box.kind == "file") == sorted(f"{name}.py" for name in names)
    assert max(Counter(box.parent for box in boxes).values()) <= 40
    assert len({box.key for box in boxes}) == len(boxes)


def test_a_page_without_code_and_bad_arguments(open_repo, root):
    repo = open_repo({"README.md": "# Hello"})
    assert repo.diagram_page().startswith("<!doctype html>")
    with pytest.raises(InvalidRequestError, match="`links`"):
        repo.diagram_page(links="javascript:alert(1)//")
    assert "Cannot write missing/page.html" in run(root, "diagram", "--html", "missing/page.html").stderr
