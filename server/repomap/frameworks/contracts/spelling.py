"""The spellings that generators give one name in different languages."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")


def folded(name: str) -> str:
    return name.replace("_", "").lower()


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in _WORD.findall(name))


def camel_case(name: str) -> str:
    return with_small_initial(pascal_case(name))


def snake_case(name: str) -> str:
    return "_".join(_WORD.findall(name)).lower()


def with_capital(name: str) -> str:
    return name[:1].upper() + name[1:]


def with_small_initial(name: str) -> str:
    return name[:1].lower() + name[1:]
