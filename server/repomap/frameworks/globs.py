"""The globs and regular expressions in a project's configuration, matched so that a hostile one cannot hang."""

from collections.abc import Iterable
from functools import lru_cache

_MOST_SECONDS = 0.2


def matches_glob(path: str, globs: Iterable[str]) -> bool:
    """Return whether the last glob that matches the path is no negation. Braces and `+(a|b)` are understood."""
    matching = [each for each in globs if matches_pattern(path, _as_pattern(each.removeprefix("!")))]
    return bool(matching) and not matching[-1].startswith("!")


def matches_pattern(text: str, pattern: str) -> bool:
    import regex

    try:
        return regex.search(pattern, text, timeout=_MOST_SECONDS) is not None
    except (regex.error, TimeoutError, RecursionError):
        return False


@lru_cache(maxsize=1_024)
def _as_pattern(text: str) -> str:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.DOTGLOB | glob.FORCEUNIX
    try:
        return "|".join(glob.translate(text.removeprefix("./"), flags=flags)[0]) or "(?!)"
    except Exception:  # braces that expand without end raise a class that wcmatch does not export
        return "(?!)"
