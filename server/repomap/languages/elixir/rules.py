"""Elixir's rules for names, visibility and tests."""

from repomap.languages.rules import Rules, modifiers

RULES = Rules(
    family="elixir",
    shared_namespace=True,
    modules_are_files=True,
    is_public=lambda symbol, parent: not modifiers(symbol).startswith(("defp", "defmacrop")),
)
