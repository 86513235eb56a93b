"""Ruby's rules for names, visibility and tests."""

from repomap.languages.rules import Rules

RULES = Rules(
    family="ruby",
    shared_namespace=True,
    implicit_receiver=True,
    open_types=True,
    loose_members=True,
    constructor_call="new",
    visibility_labels=True,
)
