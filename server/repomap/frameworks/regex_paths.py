"""Paths that are regular expressions, as Django and Express allow."""

import re

_GROUP = re.compile(r"\((?:\?P?<(\w+)>)?((?:[^()]|\([^()]*\))*)\)[?]?")


def path_from_regex(pattern: str) -> str:
    """Return a regular expression for a path in the spelling of Django's `path()`."""

    def parameter(group: re.Match[str]) -> str:
        is_optional = group[0].endswith("?")
        if not group[1] and "/" in group[2] and not re.search(r"\||\[\^/", _GROUP.sub("", group[2])):
            inner = _GROUP.sub(parameter, group[2].removeprefix("?:"))
            return f"({inner})" if is_optional else inner
        has_slash = re.fullmatch(r"\.[*+]\??|\[[^^][^]]*/[^]]*\][*+]", group[2])
        kind = "int:" if group[2] in (r"\d+", "[0-9]+") else "path:" if has_slash else ""
        return f"<{kind}{group[1] or 'arg'}>{'?' * is_optional}"

    text = _GROUP.sub(parameter, pattern.removeprefix("^").removesuffix("$").removesuffix(r"\Z"))
    return re.sub(r"\.[*+]", "*", text).replace("/?", "/").replace("\\", "")


def alternatives(pattern: str) -> list[str]:
    """Return the parts of a regular expression between the bars that stand in no group."""
    parts, depth = [""], 0
    for token in re.findall(r"\\.|.", pattern):
        depth += (token in "([") - (token in ")]")
        if token == "|" and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return parts
