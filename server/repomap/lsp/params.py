"""A request's params, read with errors that name the field."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pygls.uris import to_fs_path

from repomap.api.facade import RepoMap
from repomap.base.checks import checked_count, checked_flag, checked_text
from repomap.base.errors import InvalidRequestError
from repomap.base.wire import Encoding
from repomap.context.results import ChatModel

_LARGEST_POSITION = 2**31 - 1


@dataclass(frozen=True)
class Params:
    values: dict[str, Any]
    encoding: Encoding
    client_model: ChatModel | None = None
    notify: Callable[[str, object], object] = lambda method, value: None  # from any thread

    @classmethod
    def read(cls, raw: Any, encoding: Encoding) -> "Params":
        if raw is None or raw == []:  # Neovim encodes an empty table as a list
            raw = {}
        if not isinstance(raw, dict):
            raise InvalidRequestError("`params` must be an object.")
        return cls({key: value for key, value in raw.items() if value is not None}, encoding)

    def required(self, key: str) -> Any:
        if key not in self.values:
            raise InvalidRequestError(f"`{key}` is required.")
        return self.values[key]

    def options(self, *keys: str) -> dict[str, Any]:
        """Return the fields that are present as keyword arguments for RepoMap, which checks their values."""
        return {re.sub("([A-Z])", r"_\1", key).lower(): self.values[key] for key in keys if key in self.values}

    @property
    def chat(self) -> ChatModel | None:
        """The client's own model, if `clientModel` asks for it."""
        return self.client_model if checked_flag("clientModel", self.values.get("clientModel", False)) else None

    @property
    def file(self) -> Path | None:
        """The file or folder named by `uri` or `textDocument.uri`. It also chooses the workspace folder."""
        if "textDocument" in self.values:
            document = self.values["textDocument"]
            return path_of(document.get("uri") if isinstance(document, dict) else None, "textDocument.uri")
        return path_of(self.values["uri"]) if "uri" in self.values else None

    def required_file(self) -> Path:
        if (file := self.file) is None:
            raise InvalidRequestError("`textDocument` or `uri` is required.")
        return file

    @property
    def position(self) -> tuple[int, int] | None:
        """The line, counted from 1, and the column in units of `encoding`."""
        if "position" not in self.values:
            return None
        position = self.values["position"]
        if not isinstance(position, dict):
            raise InvalidRequestError("`position` must be an object with `line` and `character`.")
        line = checked_count("position.line", position.get("line"), _LARGEST_POSITION, 0)
        return line + 1, checked_count("position.character", position.get("character", 0), _LARGEST_POSITION, 0)


# Answers one request from one workspace folder, on a thread. The result goes through `to_wire`.
Handler = Callable[[RepoMap, Params], Any]


def path_of(uri: object, name: str = "uri") -> Path:
    text = checked_text(name, uri)
    try:
        path = to_fs_path(text) if text.startswith("file:") else None
    except ValueError:
        path = None
    if not path or "\0" in path:
        raise InvalidRequestError(f"`{name}` must be a file: URI, not {text!r}.")
    return Path(path)
