"""A schema's names are not resolved in code."""

from repomap.languages.rules import Rules

RULES = Rules(test_name=None)
