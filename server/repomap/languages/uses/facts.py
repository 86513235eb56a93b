"""The uses and declared types of one file, as plain tuples that are cheap to store and to compare.

An expression says where a value comes from. Local variables are already replaced by what they hold, so it means the
same anywhere in its file. Its first item is one of these tags:

| Expression | Stands for |
|---|---|
| `name, NAME, SCOPE, ROLE` | A name that is not local, seen from the definition with the qualified name SCOPE |
| `member, OBJECT, NAME, ROLE, HINT` | `OBJECT.NAME`. HINT is the name of the variable, if OBJECT was one |
| `symbol, QUALIFIED_NAME` | A definition in the file |
| `imported, NAME, LINE` | A name in the import on that line, or in any import for 0 |
| `module, SPECIFIER` | What `require(SPECIFIER)` returns |
| `self, TYPE`; `super, TYPE` | The current object, in the type with that qualified name |
| `call, CALLEE, *TYPE_ARGUMENTS`; `await, VALUE` | The result |
| `instance, TYPE, *ARGUMENTS` | A value of that type, with its type arguments |
| `builtin, KIND, FIELDS, *ARGUMENTS` | A literal, or a value of a list, map, tuple, record or function type |
| `variable, NAME, BOUND` | A value whose type is a type parameter |
| `element, VALUE`; `item, VALUE, INDEX` | What a container holds; one part of a tuple |
| `parameter, CALLEE, ARGUMENT, INDEX` | A parameter of the function literal that is passed as that argument |
| `object, KEY` | A value without a declared type, whose members, bases and signature are declared under KEY |
| `held, VALUE` | The function that a local variable holds |
| `content, VALUE` | What a store or a context holds |
| `selection, HOOK, RESULT, SELECTED` | SELECTED if HOOK is a store, and else RESULT |
| `generated, FIELD, VALUE` | A member that a tool writes for the field with that qualified name, or for none |
| `label, CALLEE, NAME` | The field that a named argument sets, if CALLEE is a constructor |
| `handler, GROUP, NAMESPACE, NAME` | An action, a mutation or a getter of a store, named by a string |
| `either, A, B`; `unknown`; `nothing` | One of two; no information; null, or no value yet |
"""

import marshal
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

Expression = tuple[Any, ...]
# The result, the least and the most arguments (-1 for any number), and the parameters.
Signature = tuple[Expression, int, int, tuple[Expression, ...]]

UNKNOWN: Expression = ("unknown",)
NOTHING: Expression = ("nothing",)
LITERAL: Expression = ("builtin", "", ())

# A name's role. One that is not negative is a call with that many arguments.
FUNCTION = -1  # a call or a reference to a function, whose arguments are not counted
VALUE = -2
TYPE = -3  # also a module, before `::`

# Among the declared types, these names are no identifiers.
CONTENT = "(content)"  # the member of a store or a context that is its value
MAPPED = "(mapped)"  # the holder of the methods that a component takes from a store

_CALL, _IMPORT = 1, 2
_COLUMN_SHIFT, _LINE_SHIFT = 2, 24
_COLUMN_MASK = (1 << _LINE_SHIFT - _COLUMN_SHIFT) - 1
_MARSHAL_VERSION = 4


class Use(NamedTuple):
    """An identifier in code that is no local variable, and does not name its own definition."""

    name: str
    line: int
    column: int
    is_call: bool
    in_import: bool
    expression: Expression


class Declarations(NamedTuple):
    """What other files' uses may rest on, each by qualified name. It holds no positions."""

    types: dict[str, tuple[Expression, ...]]  # of variables, fields and aliases; one for each assignment
    signatures: dict[str, tuple[Signature, ...]]  # one for each overload
    bases: dict[str, tuple[Expression, ...]]
    type_parameters: dict[str, tuple[str, ...]]


class FileUses(NamedTuple):
    by_name: dict[str, dict[Expression, tuple[int, ...]]]  # the packed places of each expression
    declarations: Declarations

    def uses_of(self, name: str, expression: Expression) -> Iterator[Use]:
        for place in self.by_name[name][expression]:
            column = place >> _COLUMN_SHIFT & _COLUMN_MASK
            yield Use(name, place >> _LINE_SHIFT, column, bool(place & _CALL), bool(place & _IMPORT), expression)

    def first_line(self, name: str, expression: Expression) -> int:
        return min(self.by_name[name][expression]) >> _LINE_SHIFT

    def in_order(self) -> list[Use]:
        uses = (use for name, group in self.by_name.items() for each in group for use in self.uses_of(name, each))
        return sorted(uses, key=lambda use: (use.line, use.column))

    def to_bytes(self) -> bytes:
        return zlib.compress(marshal.dumps((self.by_name, tuple(self.declarations)), _MARSHAL_VERSION), 1)


def from_bytes(data: bytes) -> FileUses:
    """Return what `FileUses.to_bytes` stored. Raises zlib.error if the bytes have been damaged."""
    by_name, declarations = marshal.loads(zlib.decompress(data))
    return FileUses(by_name, Declarations(*declarations))


def no_uses() -> FileUses:
    return FileUses({}, Declarations({}, {}, {}, {}))


def dotted_name(expression: Expression) -> str:
    """Return `a.b.c` for an expression that is nothing more, and else ""."""
    members = ""
    while expression[0] == "member":
        members, expression = f".{expression[2]}{members}", expression[1]
    return f"{expression[1]}{members}" if expression[0] == "name" else ""


def method_key(name: str) -> str:
    """Return the name under which a generated method is declared, since a field may have its own."""
    return f"{name}()"


def handler_key(group: str, name: str) -> str:
    return f"({group}).{name}"


def packed(line: int, column: int, is_call: bool, in_import: bool) -> int:
    return line << _LINE_SHIFT | column << _COLUMN_SHIFT | is_call * _CALL | in_import * _IMPORT
