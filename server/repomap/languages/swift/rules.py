"""Swift's rules for names, visibility and tests."""

import re

from repomap.languages.rules import Rules, modifiers

RULES = Rules(
    family="swift",
    shared_namespace=True,
    implicit_receiver=True,
    is_file_private=lambda symbol: "private " in modifiers(symbol),
    open_types=True,
    loose_members=True,
    test_mark=re.compile(r"@Test\b"),
)
