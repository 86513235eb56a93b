"""Read a settings file as people write it, and say exactly what is wrong with the rest."""

import difflib
import tomllib
from pathlib import Path
from typing import Any

from repomap.base.decoding import decode
from repomap.base.limits import MAX_FILE_BYTES


class Table:
    """One TOML table. A bad value adds a message to `problems` and reads as absent."""

    def __init__(self, values: dict[str, Any], source: str, problems: list[str], prefix: str = "") -> None:
        self._values = {key.lower().replace("-", "_"): value for key, value in values.items()}
        self._source = source
        self._prefix = prefix
        self._asked: list[str] = []
        self.problems = problems

    def text(self, key: str) -> str | None:
        value = self._take(key)
        if value is None or (isinstance(value, str) and value.strip() and value.strip().isprintable()):
            return value and value.strip()
        self.reject(key, f'must be text in quotes on one line, such as {key} = "…", with / in paths')
        return None

    def verbatim(self, key: str) -> str:
        """Return a text with its spaces and line breaks, or ""."""
        value = self._take(key)
        if value is not None and not isinstance(value, str):
            self.reject(key, f'must be text in quotes, such as {key} = "…"')
        return value if isinstance(value, str) else ""

    def texts(self, key: str) -> tuple[str, ...]:
        value = self._take(key)
        if value is None:
            return ()
        items = [value] if isinstance(value, str) else value
        if isinstance(items, list) and all(isinstance(item, str) for item in items):
            return tuple(item.strip() for item in items if item.strip())
        self.reject(key, f'must be a list of patterns, such as {key} = ["docs/", "*.sql"]')
        return ()

    def count(self, key: str) -> int | None:
        value = self._take(key)
        if isinstance(value, str) and value.strip().isdecimal() and len(value) < 10:
            value = int(value)
        if value is None or (type(value) is int and value > 0):
            return value
        self.reject(key, f"must be a whole number above 0, such as {key} = 2")
        return None

    def flag(self, key: str) -> bool | None:
        value = self._take(key)
        if value is None or isinstance(value, bool):
            return value
        self.reject(key, f"must be true or false, without quotes, such as {key} = true")
        return None

    def table(self, key: str) -> "Table":
        value = self._take(key)
        if value is not None and not isinstance(value, dict):
            self.reject(key, f"must be a section: write [{key}] on a line, and its keys below")
        return Table(value if isinstance(value, dict) else {}, self._source, self.problems, f"{self._prefix}{key}.")

    def reject(self, key: str, reason: str) -> None:
        self.problems.append(f"{self._source}: `{self._prefix}{key}` {reason}. It is ignored.")

    def forbid(self, key: str, reason: str) -> None:
        if self._values.pop(key, None) is not None:
            self.reject(key, reason)

    def misplaced(self, key: str) -> str:
        """Return a key that looks meant for `key`: a misspelling of it, or `key` inside a section. Else ""."""
        unknown = [name for name in self._values if name not in self._asked]
        nested = [f"{name}.{key}" for name, value in self._values.items() if isinstance(value, dict) and key in value]
        misspelt = [name for name in unknown if difflib.get_close_matches(name, self._asked, n=1) == [key]]
        return next(iter(nested + misspelt), "")

    def reject_unknown_keys(self) -> None:
        for key in self._values:
            if key not in self._asked:
                nearest = difflib.get_close_matches(key, self._asked, n=1)
                hint = f"did you mean `{nearest[0]}`?" if nearest else f"known keys: {', '.join(self._asked)}"
                self.reject(key, f"is not a setting ({hint})")

    def _take(self, key: str) -> Any:
        self._asked.append(key)
        return self._values.get(key)


class UnreadableSettingsError(Exception):
    """Its message names the file and, for a syntax error, the line."""


def read_table(path: Path) -> Table:
    """Return the file's top table, which is empty if there is no file."""
    try:
        return Table(tomllib.loads(_text_of(path)) if path.is_file() else {}, str(path), [])
    except OSError as error:
        raise UnreadableSettingsError(f"{path} cannot be read ({error.strerror}).") from error
    except (ValueError, RecursionError) as error:
        advice = 'write lines such as key = "text" or key = ["a", "b"], with plain spaces and quotes, and / in paths'
        raise UnreadableSettingsError(f"{path} is not valid TOML ({error}); {advice}.") from error


def _text_of(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError("it is over 1 MB")
    return decode(data).text if data else ""
