"""Scala's rules for names, visibility and tests."""

import re

from repomap.languages.rules import Rules

RULES = Rules(family="jvm", implicit_receiver=True, loose_members=True, test_mark=re.compile(r"@\w*Test\b"))
