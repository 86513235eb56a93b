"""How Ruby binds and uses names."""

from collections.abc import Sequence

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    Call,
    Either,
    Items,
    Literal,
    Member,
    Same,
)
from repomap.languages.uses.facts import (
    NOTHING,
    UNKNOWN,
    VALUE,
    Expression,
)
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.statements import (
    Branch,
    Class,
    Declare,
    Function,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.walker import Walker


class _InstanceVariable(Construct):
    """`@name`, which is a member of the current object that only its own methods see."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        return walker.make("member", walker.expression_for("self", VALUE), walker.source.text(node), VALUE, "")

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        walker.add_type(f"{walker.context.self_type}.{walker.source.text(node)}", value)
        return value


class _Block(Construct):
    """A block sees and assigns the variables around it."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        with walker.scope():
            for parameter in (each for group in node.children_by_field_name("parameters") for each in parts_of(group)):
                walker.bind(parameter, UNKNOWN)
            walker.read_rest(node)
        return UNKNOWN


def _mixed_in(walker: Walker, arguments: Sequence[Node]) -> Expression:
    for argument in arguments:
        walker.add_base(walker.type_of([argument]))
    return UNKNOWN


SYNTAX = Syntax(
    {
        "call": Call("method", owner="receiver"),
        "scope_resolution": Member("scope", "name", is_static=True),
        "instance_variable": _InstanceVariable(),
        "element_reference": Same("object", operation="element"),
        "parenthesized_statements": Same(),
        "binary": Either("left,right", "||", "or"),
        "conditional": Either("consequence,alternative"),
        "nil": Literal(NOTHING),
        **dict.fromkeys(("string", "integer", "simple_symbol", "hash"), Literal()),
        "array": Items("list"),
        "left_assignment_list": Items(),
        **dict.fromkeys(("assignment", "operator_assignment"), Declare("left", value="right", assigns=True)),
        **dict.fromkeys(("optional_parameter", "keyword_parameter"), Declare("name", value="value")),
        "for": Declare("pattern", value="value/0", iterates=True, assigns=True),
        "exception_variable": Declare("0"),
        **dict.fromkeys(("then", "else"), Branch()),
        **dict.fromkeys(("block", "do_block", "lambda"), _Block()),
        **dict.fromkeys(("method", "singleton_method"), Function()),
        **dict.fromkeys(("class", "module"), Class("superclass/*")),
    },
    identifiers={"identifier", "constant", "self"},
    called_identifiers={"identifier"},
    self_names={"self"},
    functions=dict.fromkeys((b"include", b"extend", b"prepend"), _mixed_in),
    is_dynamic=True,
    assignment_declares=True,
    calls_skip_locals=True,
)
