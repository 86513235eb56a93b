"""How Rust binds and uses names."""

from tree_sitter import Node

from repomap.languages.rust.macro_arguments import MacroCall, Tokens
from repomap.languages.uses.expressions import (
    About,
    Call,
    Cast,
    Either,
    Ignored,
    Items,
    Key,
    Literal,
    Member,
    New,
    Same,
    first_argument,
    holding_first,
)
from repomap.languages.uses.facts import (
    TYPE,
    UNKNOWN,
    VALUE,
    Expression,
)
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.statements import (
    SUBJECT,
    Class,
    Declare,
    Destructure,
    Entries,
    Field,
    Function,
    Import,
    Scoped,
    TypeParameter,
)
from repomap.languages.uses.syntax import Construct, Syntax
from repomap.languages.uses.type_text import TypeSyntax
from repomap.languages.uses.walker import Walker

_WRAPPING_VARIANTS = ("Some", "Ok")


class _Variant(Construct):
    """The pattern `Kind::A(x, y)`."""

    def bind(self, walker: Walker, node: Node, value: Expression) -> Expression:
        first, *parts = parts_of(node)
        variant, is_wrapper = walker.read(first, TYPE), walker.source.head(first) in _WRAPPING_VARIANTS
        for at, part in enumerate(parts):
            inner = ("element", value) if is_wrapper else ("member", variant, str(at), VALUE, "")
            walker.bind(part, walker.make(*inner))
        return value


class _TupleFields(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        for at, field in enumerate(node.children_by_field_name("type")):
            walker.add_type(f"{walker.context.holder}.{at}", walker.type_of([field]))
        return UNKNOWN


class _Block(Construct):
    """Its value is that of its last expression."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        values = [walker.read(part) for part in parts_of(node)]
        return values[-1] if values else UNKNOWN


_GENERICS = "type_parameters,@where_clause"

SYNTAX = Syntax(
    {
        "field_expression": Member("value", "field"),
        **dict.fromkeys(("scoped_identifier", "scoped_type_identifier"), Member("path", "name", is_static=True)),
        "call_expression": Call("function"),
        "macro_invocation": MacroCall(),
        **dict.fromkeys(("token_tree", "token_repetition"), Tokens()),
        "struct_expression": New("name", ""),
        "field_initializer": Key("0"),
        "type_cast_expression": Cast("type"),
        **dict.fromkeys(("try_expression", "index_expression"), Same(operation="element")),
        **dict.fromkeys(("parenthesized_expression", "unary_expression", "await_expression"), Same()),
        **dict.fromkeys(("generic_function", "generic_type", "generic_type_with_turbofish", "match_pattern"), Same()),
        **dict.fromkeys(("reference_expression", "reference_pattern", "mut_pattern", "ref_pattern"), Same("-1")),
        "else_clause": Same(),
        "string_literal": Literal(),
        **dict.fromkeys(("tuple_expression", "tuple_pattern"), Items()),
        "array_expression": Items("list"),
        "tuple_struct_pattern": _Variant(),
        "struct_pattern": Entries("type"),
        "or_pattern": Entries(),
        "field_pattern": Destructure("name", "pattern"),
        **dict.fromkeys(("let_declaration", "let_condition", "parameter"), Declare("pattern", "type", "value")),
        **dict.fromkeys(("const_item", "static_item", "field_declaration"), Field("name", "type", "value")),
        "ordered_field_declaration_list": _TupleFields(),
        "for_expression": Scoped(Declare("pattern", value="value", iterates=True)),
        "match_expression": About("value"),
        "match_arm": Scoped(Declare("pattern", value=SUBJECT)),
        "if_expression": Scoped(Either("consequence,alternative")),
        "block": Scoped(_Block()),
        "while_expression": Scoped(),
        **dict.fromkeys(
            ("function_item", "function_signature_item"),
            Function("parameters/@parameter", "return_type", generics=_GENERICS),
        ),
        "closure_expression": Function(result="return_type", body="body"),
        "self_parameter": Ignored(),
        **dict.fromkeys(("struct_item", "enum_item", "union_item"), Class(generics=_GENERICS)),
        "trait_item": Class("bounds/*", generics=_GENERICS),
        "impl_item": Class("trait", generics=_GENERICS),
        "type_item": Class(alias="type"),
        "type_parameters": TypeParameter("@type_identifier"),
        "type_parameter": TypeParameter("name", "bounds/*"),
        **dict.fromkeys(("constrained_type_parameter", "where_predicate"), TypeParameter("left", "bounds/*")),
        **dict.fromkeys(("attribute_item", "inner_attribute_item", "lifetime", "label", "loop_label"), Ignored()),
        **dict.fromkeys(("visibility_modifier", "token_tree_pattern", "extern_crate_declaration"), Ignored()),
        **dict.fromkeys(("mod_item", "type_binding"), Ignored("name")),
        "use_declaration": Import(),
    },
    identifiers={"identifier", "type_identifier", "field_identifier", "self", "super", "crate"},
    type_identifiers={"type_identifier"},
    self_names={"self", "Self"},
    super_names=frozenset(),
    types=TypeSyntax(
        wrappers={"Box", "Rc", "Arc", "Cow", "Pin", "Ref", "RefMut", "MutexGuard", "Lazy", "LazyLock"},
        has_lifetimes=True,
    ),
    functions={
        **dict.fromkeys((b"Box::new", b"Rc::new", b"Arc::new", b"Rc::clone", b"Arc::clone"), first_argument),
        **dict.fromkeys((b"Some", b"Ok", b"Mutex::new", b"RwLock::new", b"RefCell::new"), holding_first),
    },
    capitals_match=True,
)
