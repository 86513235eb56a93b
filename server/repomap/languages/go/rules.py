"""Go's rules for names, visibility and tests."""

import re

from repomap.languages.rules import Rules

RULES = Rules(
    family="go",
    package_is_folder=True,
    open_types=True,
    structural_interfaces=True,
    package_doc_openings=("Package ", "Command "),
    is_public=lambda symbol, parent: symbol.name[0].isupper(),
    test_name=re.compile(r"(?:Test|Benchmark|Example|Fuzz)(?![a-z])"),
)
