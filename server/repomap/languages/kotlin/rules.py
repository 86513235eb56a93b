"""Kotlin's rules for names, visibility and tests."""

import re

from repomap.languages.rules import Rules

RULES = Rules(
    family="jvm",
    implicit_receiver=True,
    loose_members=True,
    indirect_members=True,  # those of Java's classes
    overloads=True,
    is_extension=lambda symbol: f".{symbol.name}" in symbol.signature.partition("(")[0].partition(":")[0],
    test_mark=re.compile(r"@\w*Test\b"),
)
