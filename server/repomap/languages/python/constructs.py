"""How Python binds and uses names."""

from tree_sitter import Node

from repomap.languages.uses.expressions import (
    Call,
    Either,
    Ignored,
    Items,
    Literal,
    Member,
    Same,
    element_of_first,
    first_argument,
    first_as_type,
    numbered_elements,
)
from repomap.languages.uses.facts import (
    NOTHING,
    UNKNOWN,
    Expression,
)
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.statements import (
    Branch,
    Class,
    Declare,
    Function,
    Global,
    Import,
    Return,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.type_text import TypeSyntax
from repomap.languages.uses.walker import Walker


class _Comprehension(Construct):
    """Its clauses bind the names that its first part uses."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        with walker.scope():
            parts = parts_of(node)
            values = [walker.read(part) for part in (*parts[1:], *parts[:1])]
        return walker.make("builtin", "list", (), *values[-1:])


class _As(Construct):
    """`x as name`, in `with`, `except` and `case`. Most context managers return themselves."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        first, *names = parts_of(node)
        value = walker.read(first)
        is_caught = node.parent is not None and node.parent.type == "except_clause"
        for name in names:
            walker.bind(name, walker.make("instance", value) if is_caught else walker.either((value, UNKNOWN)))
        return UNKNOWN


_ASSIGN = Declare("left", "type", "right", assigns=True)

SYNTAX = Syntax(
    {
        "attribute": Member("object", "attribute"),
        "call": Call("function", "@argument_list/*"),
        "keyword_argument": Ignored("name", "value"),
        "keyword_pattern": Ignored("0"),
        "subscript": Same("value", operation="element"),
        "parenthesized_expression": Same(),
        "await": Same(),
        "boolean_operator": Either("left,right"),
        "conditional_expression": Either("0,-1"),
        "none": Literal(NOTHING),
        **dict.fromkeys(("string", "concatenated_string", "integer", "float", "dictionary", "set"), Literal()),
        **dict.fromkeys(("tuple", "expression_list", "pattern_list", "tuple_pattern", "list_pattern"), Items()),
        "list": Items("list"),
        **dict.fromkeys(
            ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"),
            _Comprehension(),
        ),
        "assignment": _ASSIGN,
        "named_expression": Declare("name", value="value", assigns=True),
        "for_statement": Declare("left", value="right", iterates=True, assigns=True),
        "for_in_clause": Declare("left", value="right", iterates=True),
        "as_pattern": _As(),
        "typed_parameter": Declare("0", "type"),
        **dict.fromkeys(("default_parameter", "typed_default_parameter"), Declare("name", "type", "value")),
        "block": Branch(),
        "function_definition": Function(result="return_type", getter=rb"@[\w.]*property\b"),
        "lambda": Function(body="body"),
        "return_statement": Return(),
        "class_definition": Class("superclasses/@identifier,superclasses/@attribute,superclasses/@subscript"),
        "type_alias_statement": Class(alias="-1"),
        "global_statement": Global(),
        "nonlocal_statement": Ignored(),
        "import_statement": Ignored(),
        "future_import_statement": Ignored(),
        "import_from_statement": Import("module_name"),
    },
    self_names={"self", "cls", "Self"},
    types=TypeSyntax(
        wrappers={"Optional", "Annotated", "ClassVar", "Final", "Type", "type", "Awaitable", "Mapped"},
        unions={"Union"},
        square_arguments=True,
    ),
    functions={
        **dict.fromkeys((b"list", b"sorted", b"reversed", b"tuple", b"set", b"iter"), first_argument),
        **dict.fromkeys((b"copy", b"deepcopy", b"copy.copy", b"copy.deepcopy", b"type"), first_argument),
        **dict.fromkeys((b"cast", b"t.cast", b"typing.cast"), first_as_type),
        b"next": element_of_first,
        b"enumerate": numbered_elements,
    },
    is_dynamic=True,
    assignment_declares=True,
    sees_class_body=True,
)
