"""Rust's rules for names, visibility and tests."""

import re

from repomap.languages.model import Symbol
from repomap.languages.rules import Rules, modifiers


def _is_public(symbol: Symbol, parent: Symbol | None) -> bool:
    is_of_trait = parent is not None and (parent.kind == "interface" or " for " in parent.signature)
    return modifiers(symbol).startswith("pub") or is_of_trait or symbol.kind == "macro"


RULES = Rules(
    family="rust",
    own_module_names={"crate", "self", "super"},
    open_types=True,
    separate_namespaces=True,
    named_constructors=True,
    imports_run_code=False,
    is_public=_is_public,
    test_name=None,
    test_mark=re.compile(r"#\[(?:\w+::)*(?:rs)?test(?:_case)?\b"),
    test_code_mark=re.compile(r"#\[cfg\((?:all\()?test\b"),
    test_modules={"test", "tests"},
)
