"""Paths that a script builds from its own place, such as `File.join(__dir__, "..", "lib")`."""

import re
from collections.abc import Set

_TOKEN = re.compile(r"""'([^']*)'|"([^"]*)"|([$@]?\w+)""")
_OWN_PLACE = re.compile(r"\b__(?:dir|DIR|FILE)__\b")


def starts_at_own_place(expression: str) -> bool:
    return bool(_OWN_PLACE.search(expression))


def relative_path(expression: str, separator: str, neutral_words: Set[str]) -> str | None:
    """Return the path from the file's folder, or None if it depends on a variable.

    Literals are joined by `separator`. `neutral_words` name the functions that join or normalise a path.
    """
    levels, literals = 0, []
    for single, double, word in _TOKEN.findall(expression):
        if word == "__FILE__":
            levels -= 1
        elif word in ("dirname", "parent", "plugin_dir_path"):
            levels += 1
        elif word.isdecimal():  # dirname(path, 2)
            levels += min(int(word), 50) - 1
        elif word in ("DIRECTORY_SEPARATOR", "SEPARATOR"):
            literals.append("/")
        elif "$" in double or (word and word not in neutral_words and not _OWN_PLACE.fullmatch(word)):
            return None
        else:
            literals.append(single or double)
    path = separator.join(filter(None, literals)).lstrip("/")
    return "../" * levels + (path.removeprefix("../") if levels < 0 else path)
