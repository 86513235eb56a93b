import json
import re
import tomllib
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from repomap import languages
from repomap.files.masking import mask_file
from repomap.files.masking.dialects import is_program
from repomap.languages.catalog import CATALOG

_, *_PARTS = re.split(r"(?m)^=== (.+)\n", Path(__file__).with_name("masking_samples.txt").read_text("utf-8"))
SAMPLES = {path: text.replace("¦", "") for path, text in zip(_PARTS[::2], _PARTS[1::2], strict=True)}
PARSERS = {".yaml": lambda text: list(yaml.compose_all(text)), ".json": json.loads, ".toml": tomllib.loads}
PARSERS[".yml"] = PARSERS[".yaml"]


def unmarked(path):
    return SAMPLES[path].replace("«", "").replace("»", "")


@pytest.mark.parametrize("path", SAMPLES)
def test_credentials_are_masked_and_nothing_else(path):
    text = unmarked(path)
    changed = "".join(old if old == new else "*" for old, new in zip(text, mask_file(path, text).text, strict=True))
    assert changed.split("\n") == re.sub("«(.*?)»", lambda value: "*" * len(value[1]), SAMPLES[path]).split("\n")


@pytest.mark.parametrize("path", [path for path in SAMPLES if Path(path).suffix in PARSERS])
def test_masked_configuration_still_parses(path):
    assert PARSERS[Path(path).suffix](mask_file(path, unmarked(path)).text)


@pytest.mark.parametrize("path", [path for path in SAMPLES if languages.detect(path, "")])
def test_masked_code_has_the_same_symbols_and_imports(path):
    def outline(text):
        parsed = languages.parse(languages.detect(path, ""), text)
        return [(each.qualified_name, each.start_line, each.end_line) for each in parsed.symbols], parsed.facts

    assert outline(mask_file(path, unmarked(path)).text) == outline(unmarked(path))


def test_every_parsed_language_is_masked_as_a_program():
    extensions = {each for name in languages.PROGRAMMING_LANGUAGES for each in CATALOG[name].extensions.split()}
    assert [each for each in extensions if not is_program(f"secrets.{each}")] == []


@pytest.mark.parametrize("form", ['password = "{}"\n', "password: {}\n", "<password>{}</password>", "PASSWORD={} run"])
def test_a_value_of_any_length_is_masked_to_its_end(form):
    for length in (*range(290, 310), 5000):
        assert "z" not in mask_file("shop.conf", form.format("z" * length)).text


def test_a_key_of_many_lines_counts_once():
    assert len(mask_file("keys.py", unmarked("keys.py")).values) == 2


FRAGMENTS = st.sampled_from(
    [*"\"'`\\\n =:,;|[]{}()<>#-$@é€😀İ", "  ", "password", "API_KEYS", "value", "k8Zt3kLw0p", "://", "<<EOT", "data:"]
)


@given(st.sampled_from(list(SAMPLES)), st.lists(FRAGMENTS, max_size=30).map("".join))
def test_lines_and_columns_stay_true_in_every_encoding(path, text):
    def widths(text):
        return [[len(character.encode()) for character in line] for line in text.split("\n")]

    assert widths(mask_file(path, text).text) == widths(text)
