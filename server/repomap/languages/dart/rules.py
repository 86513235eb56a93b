"""Dart's rules for names, visibility and tests."""

from repomap.languages.rules import Rules

RULES = Rules(
    family="dart",
    implicit_receiver=True,
    offers_only_exports=True,
    declares_all_names=True,
    open_types=True,
    indirect_members=True,
    has_secondary_constructors=True,
    imports_run_code=False,
    test_name=None,  # tests are blocks
)
