"""Files such as `.env.example`, which document a program's variables but may hold a real value by mistake."""

import re

from repomap.files.copies import original_name

_NAME = re.compile(
    r"(.*\.)?env([._-].*)?[._-](example|sample|template|tmpl|dist|defaults?)|\.?(example|sample|template)\.env"
    r"|\.env\.(example|sample|template)\..*",
    re.IGNORECASE,
)
# A quoted value can span lines, and a line of Base64 can end with "=", but it has both upper and lower case.
_ENTRY = re.compile(
    r"""(?P<key>[ \t]*+(?:\#[ \t]*+)?(?:export[ \t]++)?(?:[A-Z_][A-Z0-9_]*+|[a-z_][a-z0-9_]*+)[ \t]*+=(?!=))?"""
    r"""(?(key)[ \t]*+(?:"(?:[^"\\]|\\.)*+"?|'[^']*+'?)?)[^\n]*+\n?""",
    re.DOTALL,
)


def is_env_template(name: str) -> bool:
    return bool(_NAME.fullmatch(original_name(name)))


def keys_only(text: str) -> str:
    """Return each `KEY=` on its line, without values or comments."""
    return _ENTRY.sub(lambda entry: (entry["key"] or "") + "\n" * entry[0].count("\n"), text)


def values_of(text: str) -> tuple[str, ...]:
    """Return the values that `keys_only` leaves out."""
    values = (text[entry.end("key") : entry.end()].strip() for entry in _ENTRY.finditer(text) if entry["key"])
    return tuple(filter(None, values))
