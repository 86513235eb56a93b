import os
import shutil

import pytest
import pytest_lsp
from filelock import FileLock

from repomap import RepoMap, Settings
from repomap.semantic import stop_worker
from support import REPOMAP, Editor, make_client, write_files


@pytest.fixture(scope="session")
def compiled_models(request, tmp_path_factory):
    """The `models` folder of a cache that has compiled the default model. Kept between runs in pytest's cache."""
    cache = request.config.cache.mkdir("repomap")
    with FileLock(cache / "warming.lock"):
        settings = Settings(cache_dir=cache)
        root = write_files(tmp_path_factory.mktemp("warming"), {"a.py": "def greet():\n    return 'hello'\n"})
        try:
            with RepoMap(root, settings=settings) as repo:
                status = repo.index()
        finally:
            stop_worker(settings)
        shutil.rmtree(status.cache_dir)
        assert status.state == "ready", status.message
    return cache / "models"


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the developer's own settings, cache or git ignores. Returns the folder that stands in for them."""
    home = tmp_path_factory.mktemp("user")
    for name in [name for name in os.environ if name.startswith("REPOMAP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("REPOMAP_CACHE_DIR", str(home / "cache"))
    (home / "config.toml").touch()
    monkeypatch.setenv("REPOMAP_CONFIG", str(home / "config.toml"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    yield home
    stop_worker(Settings(cache_dir=home / "cache"))


@pytest.fixture
def settings(isolated, compiled_models):
    """Settings with a fresh cache that holds the compiled model. Any test that starts the worker needs it."""
    shutil.copytree(compiled_models, isolated / "cache" / "models")
    return Settings.load()


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def open_repo(root):
    """open_repo({"a.py": "…"}) writes the files and opens them."""
    opened = []

    def open_repo(files=None, **options):
        opened.append(RepoMap(write_files(root, files or {}), **options))
        return opened[-1]

    yield open_repo
    for repo in opened:
        repo.close()


@pytest.fixture
async def start_editor(settings, root):
    """await start_editor({"a.py": "…"}) gives an LSP client that talks to `repomap lsp` over stdio."""
    editors = []

    async def start_editor(files=None, *, folders=None, **options):
        write_files(root, files or {})
        config = pytest_lsp.ClientServerConfig(
            server_command=[REPOMAP, "lsp"], client_factory=make_client, server_env=dict(os.environ)
        )
        editors.append(Editor(await config.start()))
        await editors[-1].initialize([root] if folders is None else folders, **options)
        return editors[-1]

    yield start_editor
    for editor in editors:
        await editor.quit()
