"""C#'s rules for names, visibility and tests."""

import re

from repomap.languages.rules import Rules, if_marked_public

_EXTENSION = re.compile(r"\((?:\[[^\]]*\] ?)*(?:ref |in )?this ")

RULES = Rules(
    family="csharp",
    shared_namespace=True,
    implicit_receiver=True,
    open_types=True,
    overloads=True,
    is_extension=lambda symbol: _EXTENSION.search(symbol.signature) is not None,
    is_public=if_marked_public,
    test_mark=re.compile(r"\[(?:Fact|Theory|Test(?:Case|Method)?)\b"),
)
