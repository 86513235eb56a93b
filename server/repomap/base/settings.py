"""The user's settings, which are trusted, and a workspace's, which may only choose files and say what they are for."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

import platformdirs

from repomap.base.toml_reader import Table, UnreadableSettingsError, read_table

Role = Literal["code", "config", "example", "test", "doc", "data"]

ROLES: tuple[Role, ...] = get_args(Role)
DEFAULT_MODEL = "ibm-granite/granite-embedding-small-english-r2"
WORKSPACE_FILE = ".repomap.toml"
_USER_ONLY_KEYS = (
    "model",
    "words_only",
    "auto_deep",
    "threads",
    "cache_dir",
    "secrets",
    "not_secrets",
    "embedding",
    "chat",
    "team",
)
_FLAGS = {"1": True, "true": True, "0": False, "false": False}


def _default_cache_dir() -> Path:
    return platformdirs.user_cache_path("repomap", appauthor=False)


def _default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, max(2, cores // 2), 8)


@dataclass(frozen=True)
class Endpoint:
    """A server that the user named: OpenAI-compatible for `chat` and `embedding`, Chroma for `team`."""

    url: str
    model: str = ""
    token: str = field(default="", repr=False)
    timeout: int = 60
    query_prefix: str = ""  # for an embedding model that was trained with them
    passage_prefix: str = ""


@dataclass(frozen=True)
class Settings:
    """The user's own settings. `Settings.load()` reads them from the settings file and the environment."""

    model: str = DEFAULT_MODEL
    threads: int = field(default_factory=_default_threads)
    cache_dir: Path = field(default_factory=_default_cache_dir)
    secrets: tuple[str, ...] = ()
    not_secrets: tuple[str, ...] = ()
    embedding: Endpoint | None = None
    chat: Endpoint | None = None
    team: Endpoint | None = None
    problems: tuple[str, ...] = ()
    words_only: bool = False
    failure: str = ""  # why `secrets` may be incomplete, in which case no workspace is opened
    auto_deep: bool = False  # an answer that is not sure is followed by one with the chat model's hints

    @classmethod
    def load(cls) -> "Settings":
        path, failure = user_settings_path(), ""
        try:
            table = read_table(path)
        except UnreadableSettingsError as error:
            table, failure = Table({}, str(path), []), str(error)
        if os.environ.get("REPOMAP_CONFIG") and not os.path.isfile(path):
            table.problems.append(f"REPOMAP_CONFIG names {path}, which is not a file. Defaults are used.")
        model, cache_dir = table.text("model"), table.text("cache_dir")
        threads = table.count("threads") or _default_threads()
        words_only, auto_deep = bool(_flag(table, "words_only")), bool(table.flag("auto_deep"))
        earlier_problems = len(table.problems)
        secrets = table.texts("secrets")
        if len(table.problems) > earlier_problems:
            failure = table.problems.pop().removesuffix(" It is ignored.")
        not_secrets = table.texts("not_secrets")
        embedding, chat, team = (_endpoint(table, name) for name in ("embedding", "chat", "team"))
        table.reject_unknown_keys()
        if key := table.misplaced("secrets"):
            failure = f"{path}: `{key}` is not a setting; write `secrets`, above the first [section]."
        failure = failure and f"{failure} Nothing is indexed until that is mended, or secret files could be read."

        # Relative paths in the file start at the file, never at the working folder, which is the workspace.
        if model and os.path.isdir(folder := path.parent / os.path.expanduser(model)):
            model = str(folder.resolve())
        cache = path.parent / os.path.expanduser(cache_dir) if cache_dir else _default_cache_dir()
        cache = Path(os.path.realpath(os.path.expanduser(os.environ.get("REPOMAP_CACHE_DIR") or cache)))
        model = os.path.expanduser(os.environ.get("REPOMAP_MODEL") or model or DEFAULT_MODEL)
        if model.startswith("."):
            model = os.path.abspath(model)
        problems = tuple(table.problems)
        return cls(
            model, threads, cache, secrets, not_secrets, embedding, chat, team, problems, words_only, failure, auto_deep
        )


@dataclass(frozen=True)
class WorkspaceSettings:
    """What `.repomap.toml` may say: gitignore-style patterns."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    roles: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def load(cls, root: Path) -> "WorkspaceSettings":
        path = root / WORKSPACE_FILE
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
            return cls(problems=(f"{path} links out of the workspace. Defaults are used.",))
        try:
            table = read_table(path)
        except UnreadableSettingsError as error:
            return cls(problems=(f"{error} Defaults are used.",))
        include, exclude, section = table.texts("include"), table.texts("exclude"), table.table("roles")
        roles = {role: patterns for role in ROLES if (patterns := section.texts(role))}
        section.reject_unknown_keys()
        for key in _USER_ONLY_KEYS:
            table.forbid(key, f"cannot be set by a workspace; move it to {user_settings_path()}")
        table.reject_unknown_keys()
        return cls(include, exclude, tuple(table.problems), roles)


def user_settings_path() -> Path:
    if named := os.environ.get("REPOMAP_CONFIG"):
        return Path(os.path.expanduser(named)).absolute()
    return platformdirs.user_config_path("repomap", appauthor=False) / "config.toml"


def _flag(table: Table, key: str) -> bool | None:
    """Return a flag from its environment variable, or else from the file."""
    name = f"REPOMAP_{key.upper()}"
    from_file, variable = table.flag(key), os.environ.get(name, "")
    if variable and variable.lower() not in _FLAGS:
        table.problems.append(f"{name} must be 1 or 0, not {variable!r}. It is ignored.")
    return _FLAGS.get(variable.lower(), from_file)


def _endpoint(parent: Table, name: str) -> Endpoint | None:
    table = parent.table(name)
    url, token, timeout = table.text("url"), table.text("token"), table.count("timeout")
    model = table.text("model") if name != "team" else ""
    prefixes = (table.verbatim("query_prefix"), table.verbatim("passage_prefix")) if name == "embedding" else ()
    table.reject_unknown_keys()
    if url is None:
        if model or token:
            parent.reject(name, 'needs an address, such as url = "http://localhost:8000"')
        return None
    if not url.lower().startswith(("http://", "https://")):
        table.reject("url", f'must start with http:// or https://, such as url = "http://{url}"')
        return None
    if model is None:
        parent.reject(name, 'needs the name that the server knows its model by, as model = "…"')
        return None
    token = os.environ.get(f"REPOMAP_{name.upper()}_TOKEN") or token
    return Endpoint(url.rstrip("/"), model, token or "", timeout or (10 if name == "team" else 60), *prefixes)
