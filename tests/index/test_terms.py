import pytest
from hypothesis import given
from hypothesis import strategies as st

from repomap.index.terms import WORD, parts, terms_of, words_in


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("parseHTTPHeader2", "parse http header 2"),
        ("__check_password__", "check password"),
        ("sha256_sum", "sha 256 sum"),
        ("allowedURLs", "allowed urls"),
        ("MAX_AGE", "max age"),
        ("déjàVu", "deja vu"),
        ("_", ""),
    ],
)
def test_the_parts_of_a_word(word, expected):
    assert parts(word) == expected.split()


def test_terms_hold_each_stem_and_each_whole_compound():
    assert terms_of("hashed_keys(_, Größe)") == " hash key hashedkey gross "


@given(st.text("aZ9_ .-\n\x1cé支", max_size=12))
def test_the_quick_way_finds_the_words_that_the_pattern_does(text):
    assert words_in(text) == WORD.findall(text)
