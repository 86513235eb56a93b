"""The bridge from everyday words, and the fitted tables."""

from pathlib import Path

from repomap.search import glossary
from repomap.search.features import FEATURES
from repomap.search.ranking import REPEAT
from repomap.search.weights import read_table

EDITOR = {
    "timing.js": "export function debounce(run, ms) {\n  return () => setTimeout(run, ms)\n}\n",
    "fonts.js": "export function loadFont(name) {\n  return fetch(name)\n}\n",
}


def test_everyday_words_reach_code_in_other_words_and_the_reason_names_the_bridge(by_words):
    hit = by_words(EDITOR).where("wait until I stop typing").hits[0]
    assert (hit.symbol, hit.why) == ("debounce", "in other words: debounce, timeout")


def test_a_role_word_can_be_the_subject(by_words):
    files = {
        "readme.py": "def render_readme(text):\n    return text\n",
        "runner.py": "def discover_tests(folder):\n    return folder\n",
        "docs/render.md": "# Render\n\nWe render things, and discover them.\n",
        "tests/test_discover.py": "def test_discover():\n    pass\n",
    }
    repo = by_words(files)
    assert repo.where("how do we render the readme").hits[0].path == "readme.py"
    assert repo.where("where is test discovery").hits[0].path == "runner.py"
    assert repo.where("docs on rendering").hits[0].path == "docs/render.md"


def test_each_entry_is_a_phrase_and_its_code_words():
    lines = [line for file in Path(glossary.__file__).parent.glob("*.tsv") for line in file.read_text().splitlines()]
    assert len(lines) > 9_000
    assert [line for line in lines if len(line.split("\t")) != 2 or '"' in line or line != line.lower()] == []


def test_each_feature_has_its_weights():
    assert list(read_table("ranking")) == [*FEATURES, REPEAT]
