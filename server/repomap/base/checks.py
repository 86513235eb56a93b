"""Checks on arguments that every front end shares. Each error names the argument."""

from collections.abc import Collection

from repomap.base.errors import InvalidRequestError
from repomap.base.limits import MAX_ARGUMENT_CHARS


def checked_text(name: str, value: object, longest: int = MAX_ARGUMENT_CHARS) -> str:
    if not isinstance(value, str):
        raise InvalidRequestError(f"`{name}` must be a string, not {_describe(value)}.")
    if len(value) > longest:
        raise InvalidRequestError(f"`{name}` has {len(value):,} characters; the limit is {longest:,}.")
    # JSON and argv can carry NULs and lone surrogates, which SQLite and tokenizers refuse.
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", " ")


def checked_texts(name: str, value: object) -> tuple[str, ...]:
    """Return the strings in `value`, which is one string, a list of them, or None."""
    items = () if value is None else value if isinstance(value, list | tuple) else (value,)
    return tuple(checked_text(name, item) for item in items)


def checked_count(name: str, value: object, most: int, least: int = 1) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not least <= value <= most:
        raise InvalidRequestError(f"`{name}` must be a whole number from {least} to {most:,}, not {_describe(value)}.")
    return value


def checked_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InvalidRequestError(f"`{name}` must be true or false, not {_describe(value)}.")
    return value


def checked_choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InvalidRequestError(f"`{name}` must be one of {', '.join(choices)}; not {_describe(value)}.")
    return value


def _describe(value: object) -> str:
    text = "nothing" if value is None else ascii(value)
    return text if len(text) <= 40 else text[:39] + "…"
