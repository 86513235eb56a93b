"""Read a macro's arguments, which the grammar leaves as tokens: as code if they parse, or else token by token."""

from tree_sitter import Node

from repomap.languages.rust.syntax import GRAMMARS
from repomap.languages.trees import parse_tree
from repomap.languages.uses.facts import FUNCTION, LITERAL, TYPE, UNKNOWN, VALUE, Expression
from repomap.languages.uses.syntax import Construct
from repomap.languages.uses.walker import Walker

_PATH_WORDS = ("identifier", "self", "super", "crate")
_EXPRESSIONS = ("parenthesized_expression", "tuple_expression", "array_expression", "block")


class MacroCall(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        walker.take_first(node.children_by_field_name("macro"), FUNCTION)
        value = UNKNOWN
        for tokens in (child for child in node.named_children if child.type == "token_tree"):
            value = walker.read(_as_expression(walker, tokens) or tokens)
        name = walker.source.field(node, "macro")
        return value if name == "vec" else LITERAL if name == "format" else UNKNOWN


def _as_expression(walker: Walker, tokens: Node) -> Node | None:
    """Return the tokens parsed where they stand, brackets included, if they are a list of expressions or a block."""
    if not any(child.type in (*_PATH_WORDS, "token_tree") for child in tokens.named_children):
        return None
    root = parse_tree(GRAMMARS["rust"].language, walker.source.masked, walker.deadline, tokens.range)
    walker.other_trees.append(root)
    found = root.named_descendant_for_byte_range(*tokens.byte_range)
    return found if found and found.type in _EXPRESSIONS and not found.has_error else None


class Tokens(Construct):
    """Tokens that are no expression. Most are still paths, members and calls."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        tokens = [token for token in node.children if not token.is_extra]
        kinds = ["", *(token.type for token in tokens), ""]
        value, hint, data = UNKNOWN, "", walker.source.data
        with walker.scope():
            for at, token in enumerate(tokens):
                before, kind, following = kinds[at : at + 3]
                if kind in _PATH_WORDS:
                    is_called = following == "!" or (following == "token_tree" and data[token.end_byte] == ord("("))
                    as_what = FUNCTION if is_called else TYPE if following == "::" else VALUE
                    if before in (".", "::"):
                        value = walker.read_member(value, token, as_what, hint)
                    else:
                        value = _bare_word(walker, token, before, following, as_what)
                    hint = walker.source.text(token)
                elif kind == "token_tree":
                    walker.read(token)
                    is_call = before in _PATH_WORDS and data[token.start_byte] == ord("(")
                    value = walker.make("call", value) if is_call else UNKNOWN
                elif kind == "?":
                    value = walker.make("element", value)
                elif kind not in (".", "::"):
                    value = walker.read(token) if token.is_named else UNKNOWN
        return UNKNOWN


def _bare_word(walker: Walker, token: Node, before: str, following: str, role: int) -> Expression:
    is_declared = before in ("let", "mutable_specifier", "for") and following in ("=", ":", "in")
    if is_declared or before == "|" == following:
        return walker.bind(token, UNKNOWN)
    return UNKNOWN if before == "fn" or following in (":", "=") else walker.read(token, role)
