"""An edge, and the table that says what each kind of edge means to every answer."""

import enum
import struct
from collections.abc import Iterator
from typing import NamedTuple

from repomap.base.usage import CONFIDENCES, ConfidenceName
from repomap.resolve.nodes import Node

_POSITION = struct.Struct(">III")  # big-endian, so that the bytes sort as the numbers do


class Confidence(enum.IntEnum):
    """The first two are guesses, and the others are known."""

    POSSIBLE = 1  # the receiver's type is not known, and the file sees the member's, or no other has the name
    LIKELY = 2  # besides, the receiver is named like the type, or the name is distinctive
    RESOLVED = 3  # scopes, imports and declared types lead to the definition
    CONFIRMED = 4  # an import, or a use that jedi confirms


def confidence_name(confidence: int) -> ConfidenceName:
    return CONFIDENCES[confidence - 1]


class Position(NamedTuple):
    line: int
    column: int = 0
    length: int = 0  # of the name, if the column is known


class Edge(NamedTuple):
    """`source` uses, runs or imports `target`."""

    path: str  # the file that owns it, and in which its positions lie
    source: Node
    target: Node
    kind: str
    confidence: int
    packed_positions: bytes

    @property
    def first(self) -> Position:
        return Position._make(_POSITION.unpack_from(self.packed_positions))

    def positions(self) -> Iterator[Position]:
        return map(Position._make, _POSITION.iter_unpack(self.packed_positions))

    def at(self, position: Position) -> "Edge":
        return self._replace(packed_positions=_POSITION.pack(*position))


packed_position = _POSITION.pack

# What may have changed about a node. A walk carries these as bits, and each kind of edge passes some of them on.
BEHAVIOUR = 1  # what it does when it runs
DECLARATION = 2  # its name, signature or fields
WHOLE_FILE = 4  # anything in the file from which the walk started
GUESSING = 8  # no test is known to run it, so whatever holds or registers it counts too
_ANY = BEHAVIOUR | DECLARATION | WHOLE_FILE | GUESSING
_MENTIONED = DECLARATION | WHOLE_FILE | GUESSING


class Kind(NamedTuple):
    affects: int = _ANY  # the changes to the target that concern the source
    spreads: int = _ANY  # those of them that concern the source's users too
    length: int = 1  # 0 if the source only stands in for the target, as a hub or a constructor's class does
    is_reference: bool = False  # `references` lists it, or for length 0 the references of its source
    step: str = ""  # its name in a trace, if it is a step of one
    carries_tests: bool = True  # a test that runs the source runs the target
    keeps_declaration: bool = False  # a change to the target's declaration is one to the source's
    unless_used: int = 0  # it counts only if the target has no user of at least this confidence
    is_last_resort: bool = False  # a walk that passes over possible edges takes it only from a start


KINDS = {
    # Names in code
    "call": Kind(is_reference=True, step="call"),
    "construction": Kind(is_reference=True, step="construction"),  # a call of a type runs its constructor
    "use": Kind(is_reference=True, step="use"),
    "injection": Kind(is_reference=True, step="use"),  # hands a class to a container, which makes its instances
    "part": Kind(is_reference=True, step="use", keeps_declaration=True),  # a type's base, field or alias
    "annotation": Kind(_MENTIONED, is_reference=True, step="use"),  # also a test for the type
    "registration": Kind(spreads=GUESSING, is_reference=True),  # names a handler for its route
    "doubtful": Kind(DECLARATION | GUESSING, GUESSING, is_reference=True, carries_tests=False),  # as `x.get()`
    "binding": Kind(_MENTIONED, WHOLE_FILE | GUESSING, is_reference=True),  # a name in an import or export
    "local binding": Kind(is_reference=True),  # the same, inside a definition
    # Imports of files
    "import": Kind(WHOLE_FILE | GUESSING),
    "initializer": Kind(WHOLE_FILE | GUESSING),  # Python runs a package's file before any module below it
    "load": Kind(),  # an import by a test or of one
    "reexport": Kind(_MENTIONED, GUESSING, is_reference=True),  # a barrel's importers have edges of their own
    "offer": Kind(WHOLE_FILE, length=0),
    "mod": Kind(DECLARATION, 0, carries_tests=False),
    "document": Kind(0),
    # Strings
    "request": Kind(is_reference=True, step="request", carries_tests=False),  # a client's tests do not run the server
    "link": Kind(is_reference=True, step="link", carries_tests=False),
    "test request": Kind(is_reference=True, step="request"),
    "redirect": Kind(),  # only in the tests that follow redirects
    "returned address": Kind(),  # only in the tests that call the source themselves
    "name": Kind(is_reference=True, step="name"),
    "mock": Kind(_MENTIONED, is_reference=True),
    "file": Kind(step="file"),
    "runs": Kind(is_reference=True, step="runs"),
    "fixture": Kind(is_reference=True, step="fixture"),
    "job": Kind(step="job"),
    "needs": Kind(step="needs"),
    "written": Kind(is_reference=True),  # a template or a string spells a member's or a helper's name
    # Contracts between a client and its server
    "rpc": Kind(is_reference=True, step="rpc", carries_tests=False),  # a client's tests do not run the server
    "test rpc": Kind(is_reference=True, step="rpc"),
    "contract": Kind(is_reference=True),  # from either side to the method in a schema
    # What was not resolved
    "unknown": Kind(0),
    "unknown in test": Kind(),
    # Hubs, and what a language or a framework calls unseen
    "override": Kind(length=0, is_reference=True, keeps_declaration=True),
    "handler": Kind(length=0, is_reference=True),
    "spelling": Kind(length=0, is_reference=True),
    "any receiver": Kind(length=0),
    "middleware": Kind(length=0),
    "convention": Kind(),  # as from a test to `EVERY_REQUEST`, or from a controller's action to its view
    "implicit": Kind(length=0),
    "member": Kind(length=0, unless_used=Confidence.POSSIBLE, is_last_resort=True),
    "library member": Kind(length=0, unless_used=Confidence.LIKELY),  # a base outside the workspace may call it
    "routed member": Kind(GUESSING, length=0),
    "holder": Kind(GUESSING, length=0),
    "container": Kind(GUESSING, length=0),  # makes the instances of a class that is marked for injection
}
# The kinds that say nothing where all requests of tests are matched to their routes.
REGISTRATIONS = frozenset({"registration", "routed member"})
