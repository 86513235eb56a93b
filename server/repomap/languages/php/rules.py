"""PHP's rules for names, visibility and tests."""

import re

from repomap.languages.rules import Rules

RULES = Rules(
    family="php",
    global_functions=True,
    loose_members=True,
    separate_namespaces=True,
    test_mark=re.compile(r"@test\b|#\[Test\b"),
)
