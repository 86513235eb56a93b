"""The rules of JavaScript and TypeScript for names, visibility and tests."""

from repomap.languages.rules import Rules

RULES = Rules(
    family="javascript",
    loose_members=True,
    indirect_members=True,
    nested_imports_wait=True,
    locals_escape=True,
    declaration_files=(".d.ts", ".d.mts", ".d.cts"),
    export_keyword="export",
    test_name=None,  # tests are blocks, so a function named test… is a helper
)
