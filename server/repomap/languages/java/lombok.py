"""The accessors and builders that Lombok adds to a class. Each counts as a use of its field."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from repomap.languages.source import child_of_type
from repomap.languages.uses.facts import NOTHING, UNKNOWN, Expression, method_key
from repomap.languages.uses.objects import add_members, new_object, returning
from repomap.languages.uses.walker import Walker

_IMPLIED = {"Data": ("Getter", "Setter"), "Value": ("Getter",), "SuperBuilder": ("Builder",)}
_OF_CLASS_ONLY = ("Data", "Value")  # on a field, @Value is Spring's
_STARTS_WITH_IS = re.compile(r"is[A-Z]")

Annotations = dict[str, str]  # the arguments of each, without spaces


def add_generated_members(walker: Walker, node: Node) -> None:
    """Declare what Lombok generates for the class that has just been read."""
    owner, of_class = walker.context.holder, _annotations(walker, node)
    of_class |= {each: "" for name in of_class for each in _IMPLIED.get(name, ()) if each not in of_class}
    itself, builder = walker.make("self", owner), new_object(walker)
    members: dict[str, Expression] = {}
    built = walker.make("instance", walker.make("symbol", owner))
    of_builder = {_option(of_class, "buildMethodName") or "build": _method(walker, "", built)}
    for name, is_boolean, is_static, own in _fields(walker, node):
        field = f"{owner}.{name}"
        marks = own if is_static else of_class | own
        value = walker.declarations.types.get(field, (UNKNOWN,))[0]
        for method, result in _accessors(name, is_boolean, marks, value, itself):
            members[method] = _method(walker, field, result)
        if not is_static:
            prefix = _option(of_class, "setterPrefix")
            of_builder[prefix + _capitalised(name) if prefix else name] = _method(walker, field, builder)
    types = walker.declarations.types
    if "Builder" in of_class:
        add_members(walker, builder, {method_key(method): value for method, value in of_builder.items()})
        starters = (_option(of_class, "builderMethodName") or "builder", "toBuilder")
        members |= dict.fromkeys(starters, _method(walker, "", builder))
    types.update({f"{owner}.{method_key(method)}": (value,) for method, value in members.items()})


def _accessors(
    name: str, is_boolean: bool, marks: Annotations, value: Expression, itself: Expression
) -> Iterator[tuple[str, Expression]]:
    """Yield the name and the result of each accessor of one field."""
    stem = name[2:] if is_boolean and _STARTS_WITH_IS.match(name) else _capitalised(name)
    options = marks.get("Accessors", "")
    is_fluent = "fluent=true" in options
    wanted = {mark for mark, arguments in marks.items() if "NONE" not in arguments}
    if "Setter" in wanted:
        yield name if is_fluent else f"set{stem}", itself if is_fluent or "chain=true" in options else NOTHING
    if "Getter" in wanted:
        yield name if is_fluent else f"is{stem}" if is_boolean else f"get{stem}", value
    if "With" in wanted:
        yield f"with{stem}", itself


def _fields(walker: Walker, node: Node) -> Iterator[tuple[str, bool, bool, Annotations]]:
    """Yield each field's name, whether it is a `boolean`, whether it is static, and its annotations."""
    body = node.child_by_field_name("body")
    body = body and (child_of_type(body, "enum_body_declarations") or body)
    for holder in filter(None, (node.child_by_field_name("parameters"), body)):
        for each in holder.named_children:
            if each.type in ("field_declaration", "formal_parameter"):
                modifiers = child_of_type(each, "modifiers")
                is_static = bool(modifiers and child_of_type(modifiers, "static"))
                marks = {name: text for name, text in _annotations(walker, each).items() if name not in _OF_CLASS_ONLY}
                for declarator in each.children_by_field_name("declarator") or [each]:
                    name = walker.source.field(declarator, "name")
                    yield name, walker.source.field(each, "type") == "boolean", is_static, marks


def _annotations(walker: Walker, node: Node) -> Annotations:
    modifiers, field = child_of_type(node, "modifiers"), walker.source.field
    marks = (each for each in (modifiers.children if modifiers else ()) if each.type.endswith("annotation"))
    return {field(each, "name").rpartition(".")[2]: "".join(field(each, "arguments").split()) for each in marks}


def _option(annotations: Annotations, name: str) -> str:
    found = re.search(rf'{name}="(\w+)"', annotations.get("SuperBuilder") or annotations.get("Builder", ""))
    return found[1] if found else ""


def _method(walker: Walker, field: str, result: Expression) -> Expression:
    return walker.make("generated", field, returning(walker, result))


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]
