"""The shell's rules for names, visibility and tests."""

from repomap.languages.rules import Rules

RULES = Rules(family="bash", shared_namespace=True)
