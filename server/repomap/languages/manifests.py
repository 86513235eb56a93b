"""Read manifests, which may be malformed in any way: whatever is wrong reads as absent."""

import json
import re
import tomllib
from collections.abc import Collection
from typing import Any

GITHUB_WORKFLOW = r"\.github/workflows/[^/]+\.ya?ml"
GITHUB_ACTION = r"action\.ya?ml"
GITLAB_PIPELINE = r"\.gitlab-ci\.ya?ml"
COMPOSE_FILE = r"(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml"

_PUBSPEC = r"pubspec\.yaml"
_YAML_MANIFEST = re.compile(
    f"(?:^|/)(?:{GITHUB_WORKFLOW}|{GITHUB_ACTION}|{GITLAB_PIPELINE}|{COMPOSE_FILE}|{_PUBSPEC})$"
)
_ODD_SPACES = str.maketrans("\xa0\u2002\u2003\u2007\u2009\u202f\u3000\u2028\u2029\x85\f", " " * 11, "\u200b\ufeff")
_JSON_MANIFEST = re.compile(r"(package|composer|[jt]sconfig(\..+)?)\.json")
_TOML_MANIFESTS = ("pyproject.toml", "Cargo.toml")
_MAX_DOTS = 1_000  # tomllib takes quadratic time over a dotted key
# Strings come first, so that what looks like a comment inside one is kept.
_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[}\]])')


def read_json(text: str) -> dict[str, Any]:
    """Return a manifest's table. Comments and trailing commas are allowed, as in tsconfig.json."""
    try:
        return table(_load_json(text))
    except (ValueError, RecursionError):
        return {}


def read_toml(text: str) -> dict[str, Any]:
    try:
        return _load_toml(text)
    except (ValueError, RecursionError):
        return {}


def read_yaml(text: str) -> dict[str, Any]:
    """Return a manifest's table, in which every plain value is a string."""
    import yaml

    try:
        return table(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        return {}


def manifest_warning(path: str, text: str) -> str:
    """Return the line and the cause if the file is a manifest with a syntax error, else ""."""
    name = path.rpartition("/")[2]
    if _YAML_MANIFEST.search(path):
        # YAML allows a tab between words, though PyYAML does not.
        return _yaml_error(re.sub(r"\S.*", lambda rest: rest[0].replace("\t", " "), text.translate(_ODD_SPACES)))
    try:
        if _JSON_MANIFEST.fullmatch(name):
            _load_json(text)
        elif name in _TOML_MANIFESTS:
            _load_toml(text)
    except json.JSONDecodeError as error:
        return f"line {error.lineno}: not valid JSON ({error.msg})"
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        line = found[1] if (found := re.match(r"line (\d+)", place)) else text.rstrip().count("\n") + 1
        return f"line {line}: not valid {name.rpartition('.')[2].upper()} ({cause})"
    return ""


def with_plain_spaces(text: str) -> str:
    """Return YAML as it looks in an editor, with spaces for its tabs and no-break spaces. No line moves."""
    plain = text.translate(_ODD_SPACES)
    expanded = (plain.expandtabs(width) for width in (2, 4, 8) if "\t" in plain)
    return next((each for each in expanded if not _yaml_error(each)), plain)


def _yaml_error(text: str) -> str:
    import yaml

    try:
        yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        cause = "a tab in the indentation" if "'\\t'" in str(error.problem) else error.problem
        return f"line {line + 1}: not valid YAML ({cause})"
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position)
        return f"line {line + 1}: not valid YAML ({error.reason})"
    except RecursionError:
        return "line 1: not valid YAML (it is nested too deeply)"
    return ""


def _load_json(text: str) -> object:
    return json.loads(_TRAILING_COMMA.sub(r"\1", without_comments(text)).rstrip() or "{}", strict=False)


def _load_toml(text: str) -> dict[str, Any]:
    if any(line.count(".") > _MAX_DOTS for line in text.split("\n")):
        raise ValueError("a line has too many dots")
    return tomllib.loads(text)


def without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def at(value: object, *keys: str) -> object:
    for key in keys:
        value = table(value).get(key)
    return value


def table(value: object, *keys: str) -> dict[str, Any]:
    value = at(value, *keys)
    return value if isinstance(value, dict) else {}


def items(value: object, *keys: str) -> list[Any]:
    """Return the list under these keys. A lone value reads as a list of one."""
    value = at(value, *keys)
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: object, *keys: str) -> list[str]:
    return [item for item in items(value, *keys) if isinstance(item, str)]


def string(value: object, *keys: str) -> str:
    value = at(value, *keys)
    return value if isinstance(value, str) else ""


def match_star(patterns: Collection[str], text: str) -> tuple[str, str] | None:
    """Return the exact pattern, or the one with the longest start before its "*"; and what the "*" stands for."""
    if text in patterns:
        return text, ""
    matches = []
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if star and text.startswith(start) and text[len(start) :].endswith(end):
            matches.append((len(start), len(pattern), pattern, text[len(start) : len(text) - len(end)]))
    return max(matches)[2:] if matches else None
