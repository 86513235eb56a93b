"""Lua's rules for names, visibility and tests."""

from repomap.languages.rules import Rules, modifiers

RULES = Rules(
    family="lua",
    loose_members=True,
    nested_imports_wait=True,
    locals_escape=True,
    is_public=lambda symbol, parent: not modifiers(symbol).startswith("local "),
)
