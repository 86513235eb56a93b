import pytest

from context.conftest import chat as chat
from descriptions.rooms import ROOMS, ROWS


@pytest.fixture(autouse=True)
def no_worker(isolated, monkeypatch):
    monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")


@pytest.fixture
def described(open_repo):
    repo = open_repo(ROOMS)
    repo.describe(rows=ROWS)
    return repo
