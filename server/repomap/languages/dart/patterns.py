"""Dart's patterns, and the statements that bind names for a while: `if`, `switch`, `for` and `catch`."""

from collections.abc import Sequence

from tree_sitter import Node

from repomap.languages.dart.runs import read_run, read_type, value_of
from repomap.languages.source import child_of_type
from repomap.languages.uses.expressions import item_of
from repomap.languages.uses.facts import NOTHING, UNKNOWN, VALUE, Expression
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.syntax import Construct
from repomap.languages.uses.walker import Walker

_CONDITIONS = ("if_statement", "if_element", "conditional_expression")
_DEEPEST_PATTERN = 12


def split(nodes: Sequence[Node], *marks: str) -> tuple[Sequence[Node], Sequence[Node]]:
    """Return the nodes before the first one of a type in `marks`, and those after it."""
    at = next((at for at, node in enumerate(nodes) if node.type in marks), len(nodes))
    return nodes[:at], nodes[at + 1 :]


def _match(walker: Walker, nodes: Sequence[Node], value: Expression, *, declares: bool) -> list[Expression]:
    """Give a value to the patterns among some siblings, and return the values of the others."""
    for node in nodes:
        if node.type.endswith("_pattern"):
            _bind(walker, node, value, declares, 0)
    return read_run(walker, [node for node in nodes if not node.type.endswith("_pattern")])


def _bind(walker: Walker, pattern: Node, value: Expression, declares: bool, depth: int) -> None:
    """With `declares`, a bare name is a new variable; else it is a constant to compare with."""
    children, name = pattern.children, child_of_type(pattern, "identifier")
    if pattern.type == "constant_pattern" and not (declares and name):
        read_run(walker, children)
        return
    typed = read_type(walker, children)
    value = value if typed is NOTHING else typed
    if name and pattern.type in ("variable_pattern", "constant_pattern"):
        walker.locals[-1][walker.source.text(name)] = value
        return
    field, position = None, 0
    for before, child, after in zip([pattern, *children], children, [*children[1:], pattern], strict=False):
        if child.type == "identifier" and after.type == ":":
            field = child
        elif child.type.endswith("_pattern") and depth < _DEEPEST_PATTERN:
            field = field or (child_of_type(child, "identifier") if before.type == ":" else None)
            part = walker.read_member(value, field, VALUE) if field and pattern.type == "object_pattern" else UNKNOWN
            if pattern.type in ("record_pattern", "list_pattern") and not field:
                part = item_of(walker, value, position)
            elif pattern.type.startswith(("null_", "cast_")):
                part = value
            _bind(walker, child, part, declares, depth + 1)
            field, position = None, position + 1


class PatternDeclaration(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        patterns, value = split(node.children, "=")
        _match(walker, patterns, value_of(walker, value), declares=True)
        return UNKNOWN


class Condition(Construct):
    """What a condition binds or promotes holds only in its first branch."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        taken, other = split(node.children, "else", ":")
        tested, rest = split(taken, "case")
        with walker.scope():
            values = read_run(walker, tested)
            values += _match(walker, rest, values[-1] if values else UNKNOWN, declares=False)
        return walker.either([*values[-1:], value_of(walker, other)])


class TypeTest(Construct):
    """`x is T` promotes a variable in the branch that follows, and `x is! T` after a branch that leaves."""

    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        *tested, test = parts_of(node)
        read_run(walker, tested)
        typed, holder = read_type(walker, test.children), node.parent
        is_negated = walker.source.data.startswith(b"is!", test.start_byte)
        while holder and holder.type == ("logical_or_expression" if is_negated else "logical_and_expression"):
            holder = holder.parent
        if holder and holder.type in _CONDITIONS and len(tested) == 1 and typed[0] == "instance":
            name = walker.source.head(tested[0])
            is_local = any(name in scope for scope in walker.locals)
            if is_local and (not is_negated or (_leaves(holder) and len(walker.locals) > 1)):
                walker.locals[-1 - is_negated][name] = typed
        return UNKNOWN


def _leaves(condition: Node) -> bool:
    branch = condition.child_by_field_name("consequence")
    last = (parts_of(branch) or [branch])[-1] if branch and branch.type == "block" else branch
    if last is None or condition.type != "if_statement":
        return False
    return last.type in ("return_statement", "continue_statement") or bool(child_of_type(last, "throw_expression"))


class Switch(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        subject, *cases = parts_of(node)
        with walker.about(walker.read(subject)):
            return walker.either([walker.read(case) for case in cases][:3])


class Case(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        with walker.scope():
            return (_match(walker, node.children, walker.subject, declares=False) or [UNKNOWN])[-1]


class LoopHeader(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        variable, items = split(node.children, "in")
        if not items:
            read_run(walker, variable)
            return UNKNOWN
        element = walker.make("element", value_of(walker, items))
        if name := node.child_by_field_name("name"):
            typed = read_type(walker, variable)
            walker.locals[-1][walker.source.text(name)] = element if typed is NOTHING else typed
        else:
            _match(walker, variable, element, declares=True)
        return UNKNOWN


class Try(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        header: list[Node] = []
        for child in parts_of(node):
            if child.type not in ("block", "finally_clause"):
                header.append(child)
                continue
            caught = read_type(walker, header)
            with walker.scope():
                for names in filter(None, (child_of_type(each, "catch_parameters") for each in header)):
                    values = (UNKNOWN if caught is NOTHING else caught, UNKNOWN)
                    walker.locals[-1].update(zip(map(walker.source.text, parts_of(names)), values, strict=False))
                walker.read(child)
            header = []
        return UNKNOWN
