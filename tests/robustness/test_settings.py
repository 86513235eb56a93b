"""Settings as people write them either work, or are named with their file, key and fix."""

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from repomap import RepoMap, Settings, WorkspaceError
from repomap.base.settings import DEFAULT_MODEL, WorkspaceSettings
from support import run, write_files

FILES = {"keep.py": "def keep(): ...", "docs/api/drop.py": "def drop(): ..."}


@pytest.mark.parametrize(
    "content",
    [
        b'exclude = ["docs"]',
        b'\xef\xbb\xbfexclude = ["docs"]\r\n',
        'exclude = ["docs"]\r\n'.encode("utf-16"),
        b'# caf\xe9\nexclude = ["docs"]',
        b'exclude = "docs"',
        b'Exclude = [" ./docs/ "]',
        b"exclude = ['docs\\api']",
    ],
)
def test_these_all_work(open_repo, content):
    repo = open_repo(FILES | {".repomap.toml": content})
    assert [hit.name for hit in repo.symbols()] == ["keep"]
    assert repo.status().notices == ()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('exclud = ["docs"]', "`exclud` is not a setting (did you mean `exclude`?)"),
        ("exclude = 3", '`exclude` must be a list of patterns, such as exclude = ["docs/", "*.sql"]'),
        ("exclude = [docs]", "is not valid TOML"),
        ('[repomap]\nexclude = ["docs"]', "`repomap` is not a setting (known keys: include, exclude, roles)"),
    ],
)
def test_a_faulty_workspace_file_is_named_and_defaults_apply(root, content, expected):
    done = run(write_files(root, FILES | {".repomap.toml": content}), "symbols")
    assert len(done.stdout.splitlines()) == 2
    assert f"{root}/.repomap.toml" in done.stderr
    assert expected in done.stderr


async def test_the_server_tells_the_editor_and_goes_on(start_editor, isolated):
    write_files(isolated, {"config.toml": "treads = 2"})
    editor = await start_editor(FILES)
    assert "did you mean `threads`?" in (await editor.wait_for("ready"))["notices"][0]
    while not editor.client.messages:
        await editor.client.wait_for_notification("window/showMessage")
    assert "config.toml: `treads`" in editor.client.messages[0].message


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("threads = 0", "`threads` must be a whole number above 0"),
        ("model = 3", "`model` must be text in quotes"),
        ('chat = "http://localhost:1"', "`chat` must be a section"),
        ('[chat]\nurl = "localhost:1"\nmodel = "m"', "`chat.url` must start with http://"),
        ('[chat]\nurl = "http://localhost:1"', "`chat` needs the name"),
        ('[team]\ntoken = "t"', "`team` needs an address"),
    ],
)
def test_a_faulty_user_setting_is_named_and_ignored(isolated, content, expected):
    write_files(isolated, {"config.toml": content})
    loaded = Settings.load()
    assert (loaded.model, loaded.chat, loaded.team) == (DEFAULT_MODEL, None, None)
    assert [expected in problem for problem in loaded.problems] == [True]


def test_paths_start_at_the_settings_file_and_the_environment_wins(isolated, monkeypatch):
    write_files(isolated, {"config.toml": 'model = "mine"\ncache-dir = "store"\nthreads = "3"', "mine/config.json": ""})
    monkeypatch.delenv("REPOMAP_CACHE_DIR")
    loaded = Settings.load()
    assert (loaded.model, loaded.cache_dir, loaded.threads) == (str(isolated / "mine"), isolated / "store", 3)
    monkeypatch.setenv("REPOMAP_MODEL", "other/model")
    assert Settings.load().model == "other/model"


KEYS = [
    "model",
    "threads",
    "cache_dir",
    "secrets",
    "include",
    "exclude",
    "chat",
    "chat.url",
    "team.url",
    "team.timeout",
]
VALUES = [
    '""',
    '"\\u0000"',
    '"~nobody/x"',
    f'"{"x" * 5000}"',
    "-1",
    "1e9",
    "true",
    "[[]]",
    '["[", "\\\\"]',
    "{}",
    "[" * 2000,
    '"²"',
]


@hypothesis_settings(max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.binary(max_size=40) | st.dictionaries(st.sampled_from(KEYS), st.sampled_from(VALUES), max_size=3))
def test_no_settings_file_raises(isolated, root, monkeypatch, content):
    monkeypatch.delenv("REPOMAP_CACHE_DIR", raising=False)
    if isinstance(content, dict):
        content = "\n".join(f"{key} = {value}" for key, value in content.items()).encode()
    write_files(isolated, {"config.toml": content})
    write_files(root, {".repomap.toml": content})
    assert all("config.toml" in problem for problem in Settings.load().problems)
    assert all(".repomap.toml" in problem for problem in WorkspaceSettings.load(root).problems)


def test_a_named_settings_file_that_is_missing_is_reported(root, isolated, monkeypatch):
    monkeypatch.setenv("REPOMAP_CONFIG", str(isolated / "confg.toml"))
    assert f"{isolated}/confg.toml, which is not a file" in run(write_files(root, FILES), "symbols").stderr
    monkeypatch.delenv("REPOMAP_CONFIG")
    assert Settings.load().problems == ()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('threads = 2\nsecrets\u00a0= ["vault.py"]', "line 2"),
        ("secrets = [“vault.py”]", "line 1"),
        ('secrets = ["vault.py", 3]', "`secrets` must be a list"),
        ('secret = ["vault.py"]', "`secret` is not a setting"),
        ('[team]\nurl = "http://localhost:1"\nsecrets = ["vault.py"]', "`team.secrets` is not a setting"),
    ],
)
def test_nothing_is_indexed_while_the_list_of_secrets_cannot_be_read(root, isolated, content, cause):
    write_files(isolated, {"config.toml": content})
    with pytest.raises(WorkspaceError, match=f"config.toml.*{cause}.*Nothing is indexed"):
        RepoMap(root)
    done = run(write_files(root, {"vault.py": "TOKEN = 'hunter2'"}), "symbols")
    assert (done.returncode, done.stdout, done.stderr.count(cause)) == (2, "", 1)


def test_a_settings_file_that_names_a_removed_key_still_opens(isolated):
    write_files(isolated, {"config.toml": "resident = false\nthreads = 3"})
    loaded = Settings.load()
    assert loaded.threads == 3
    assert ["resident" in problem for problem in loaded.problems] == [True]
