"""Python's rules for names, visibility and tests."""

from repomap.languages.rules import Rules

RULES = Rules(
    family="python",
    loose_members=True,
    nested_imports_wait=True,
    package_initializer="__init__.py",
    package_files=("__init__.py", "__init__.pyi"),
    declaration_files=(".pyi",),
    has_jedi=True,
)
