"""A short way to name some of a node's children.

| Selector | Selects |
|---|---|
| `body` | The children in that field |
| `@block` | The children of that type |
| `0`, `-1`, `*` | The first, the last and all of the named children, without comments |
| `a/b` | `b` in each of `a` |
| `a,b`; `a|b` | Both; `b` only if there is no `a` |
"""

from collections.abc import Callable, Sequence
from functools import cache

from tree_sitter import Node

Select = Callable[[Node], Sequence[Node]]
Selector = str | Select


def selecting(selector: Selector) -> Select:
    return _compiled(selector) if isinstance(selector, str) else selector


def parts_of(node: Node) -> list[Node]:
    """Return the named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def after(marker: str, *types: str) -> Select:
    """Select the first named child after the child of type `marker`, if it has one of `types` or none are given."""

    def select(node: Node) -> Sequence[Node]:
        children = node.children
        start = next((at for at, child in enumerate(children) if child.type == marker), len(children))
        following = [child for child in children[start + 1 :] if child.is_named and not child.is_extra][:1]
        return [child for child in following if not types or child.type in types]

    return select


@cache
def _compiled(selector: str) -> Select:
    if "|" in selector:
        first, second = map(_compiled, selector.split("|", 1))
        return lambda node: first(node) or second(node)
    if "," in selector:
        first, second = map(_compiled, selector.split(",", 1))
        return lambda node: [*first(node), *second(node)]
    if "/" in selector:
        first, second = map(_compiled, selector.split("/", 1))
        return lambda node: [inner for child in first(node) for inner in second(child)]
    if selector.startswith("@"):
        kind = selector[1:]
        return lambda node: [child for child in node.children if child.type == kind]
    if selector.lstrip("-").isdigit():
        index = int(selector)
        return lambda node: parts_of(node)[index : index + 1 or None]
    if selector == "*":
        return parts_of
    return (lambda node: node.children_by_field_name(selector)) if selector else lambda node: ()
