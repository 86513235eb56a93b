import pytest


@pytest.fixture
def by_words(monkeypatch, open_repo):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    return open_repo
