"""How the shell binds and uses names."""

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    Call,
)
from repomap.languages.uses.selectors import selecting
from repomap.languages.uses.statements import (
    Declare,
    Function,
)
from repomap.languages.uses.syntax import Syntax


def _local_names(node: Node) -> list[Node]:
    return list(_NAMES(node)) if node.children[0].type == "local" else []


_NAMES = selecting("@variable_name,@variable_assignment/name")

SYNTAX = Syntax(
    {
        "command": Call("name", "argument"),
        "declaration_command": Declare(_local_names),
        "for_statement": Declare("variable"),
        "function_definition": Function(),
    },
    identifiers={"variable_name", "command_name"},
    self_names=frozenset(),
    super_names=frozenset(),
)
