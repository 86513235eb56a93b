"""Java's rules for names, visibility and tests."""

import re

from repomap.languages.rules import Rules, if_marked_public

RULES = Rules(
    family="jvm",
    implicit_receiver=True,
    overloads=True,
    separate_namespaces=True,
    indirect_members=True,
    is_public=if_marked_public,
    test_mark=re.compile(r"@\w*Test\b"),
)
