"""How likely an identifier is to mean a definition, judged without types."""

import enum
import re
from collections.abc import Set
from functools import cached_property

from repomap.graph.names.definitions import CALLABLE_KINDS, TYPE_KINDS, Definition, outline_of
from repomap.graph.names.dialects import EXPLICIT_RECEIVERS, GLOBAL_NAMES, OWN_OBJECT, dialect_of, is_header
from repomap.graph.names.lookalikes import is_lookalike
from repomap.graph.names.scopes import WHOLE, scope_of
from repomap.graph.names.supertypes import supertypes_of
from repomap.graph.names.trails import definitions_on, trail, trail_of
from repomap.index.snapshot import Snapshot
from repomap.index.terms import parts
from repomap.index.writing import fold
from repomap.languages.model import Reference
from repomap.languages.workspace import folder_of

_SHORTEST_ABBREVIATION = 4
MOST_NAMESAKES = 20
_LAST_WORD = re.compile(r"\b(\w+)(?:\(\))?\??(?:\.|->)\Z")
# Methods of the standard libraries' types, whose definitions the index does not hold. Folded.
_EVERYWHERE = frozenset(
    """
    add addall append apply asref asstr bind call catch clear clone close compareto concat contains containskey copy
    count decode default delete dispose each emit encode endswith entries equals error exists extend filter find first
    flatmap flush fmt foreach format from get getclass getmessage getname gettype getvalue has hash hashcode hasnext
    header id includes index indexof insert into intoiter isempty items iter iterator join key keys last len length
    load lock log lower map match message name new next on open parse path pop push put read readline reduce remove
    replace reset resolve run send servehttp set setdefault setup size slice sort split start startswith status stop
    string strip test text then tojson tos tostring trim type unlock unwrap update upper url value valueof values wait
    write writeheader writestring
    """.split()  # noqa: SIM905
)


class Match(enum.IntEnum):
    NO = 0
    REMOTE = 1  # nothing speaks for it but the name
    POSSIBLE = 2  # the file sees the member's type
    LIKELY = 3  # and the receiver is named like the type, or nothing else has this name
    BOUND = 4  # imports lead from the name to the definition


def is_common(name: str) -> bool:
    return fold(name) in _EVERYWHERE


def _last_word_of_receiver(use: Reference, line: str) -> str:
    if use.receiver != "?":
        return use.receiver
    return match[1] if (match := _LAST_WORD.search(line[max(0, use.column - 60) : use.column])) else ""


class Matcher:
    def __init__(
        self, snapshot: Snapshot, definition: Definition, overrides: Set[tuple[str, str]] = frozenset()
    ) -> None:
        """`overrides`, by path and qualified name, share the definition's name without being its rivals."""
        self._snapshot, self._overrides = snapshot, overrides
        self._path, self._symbol, self._owner = self._definition = definition
        self._seen_from: dict[str, bool] = {}
        self.dialect = dialect_of(snapshot.files[self._path].language)

    def match(self, path: str, use: Reference) -> Match:
        if use.name == self._symbol.name and is_lookalike(self._snapshot, path, use, self._definition):
            return Match.NO
        if self._owner:
            return self._member(path, use) if use.name == self._symbol.name else Match.NO
        receiver = "" if use.in_import else use.receiver
        steps = trail_of(self._snapshot, path, use)
        if any((home, self._symbol.name) in steps for home in self._homes):
            return Match.BOUND
        if use.name != self._symbol.name or definitions_on(self._snapshot, steps):
            return Match.NO
        if self._is_global and (not receiver or self._symbol.kind not in ("function", "variable")):
            return Match.LIKELY if self._is_unique or self.dialect == "c" else Match.REMOTE
        if receiver and receiver in self._symbol.qualified_name.split("."):
            return Match.LIKELY if self._sees(path) else Match.REMOTE
        return Match.REMOTE

    def may_be_likely(self, path: str, use: Reference, line: str) -> bool:
        """Judged by the line alone, which spares resolving the file's imports. It forgoes aliases of the type."""
        if not self._owner or (self._is_unique and not is_common(use.name)):
            return True
        if not use.receiver:
            return self.dialect not in EXPLICIT_RECEIVERS or (use.is_call and path == self._path)
        if use.receiver in OWN_OBJECT:
            return self._owner in self._snapshot.text(path)
        return self.dialect == "lua" or self._is_named_like_owner(_last_word_of_receiver(use, line))

    @cached_property
    def is_distinctive(self) -> bool:
        """A use of this name is very likely a use of this definition, wherever it stands."""
        name = self._symbol.name
        return not is_common(name) and len(parts(name)) > 1 and self._is_unique

    def _member(self, path: str, use: Reference) -> Match:
        if self._is_local and path != self._path:
            return Match.REMOTE
        scope = scope_of(self._snapshot, path)
        if not use.receiver and self.dialect in EXPLICIT_RECEIVERS and not self._is_in_body(path, use):
            return Match.NO
        if not use.receiver or use.receiver in OWN_OBJECT:
            return self._own_member(path, use)
        holders = trail(self._snapshot, path, use.receiver)
        if use.receiver == self._owner and (self._is_beside(path) or self._sees(path)):
            return Match.BOUND
        if (self._path, self._owner) in holders or (self.dialect == "lua" and (self._path, WHOLE) in holders):
            return Match.BOUND
        if use.receiver in scope.foreign and scope.dialect in ("python", "javascript", "go", "lua"):
            return Match.REMOTE
        if definitions_on(self._snapshot, trail(self._snapshot, path, use.name, use.receiver)):
            return Match.NO
        if self.is_distinctive:
            return Match.LIKELY
        is_other_type = any(each.symbol.kind in ("class", "struct") for each in definitions_on(self._snapshot, holders))
        if is_other_type or (self._is_static and use.receiver[0].isupper() and use.receiver != self._owner):
            return Match.REMOTE
        is_alone = self._is_unique and not is_common(use.name)
        is_hinted = self._is_named_like_owner(_last_word_of_receiver(use, self._snapshot.lines(path)[use.line - 1]))
        if self._sees(path):
            return Match.LIKELY if is_alone or is_hinted else Match.POSSIBLE
        if is_hinted and not is_common(use.name):
            return Match.LIKELY if len(parts(use.name)) > 1 and self._has_unique_owner else Match.POSSIBLE
        return Match.POSSIBLE if is_alone else Match.REMOTE

    def _own_member(self, path: str, use: Reference) -> Match:
        outline = outline_of(self._snapshot, path)
        around = outline.around(use.line)
        for holder in reversed(around):
            owner = holder.qualified_name if holder.kind != "method" else holder.qualified_name.rpartition(".")[0]
            wanted = f"{owner}.{use.name}"
            if wanted == self._symbol.qualified_name and (self._is_beside(path) or self._sees(path)):
                return Match.BOUND
            if outline.named(wanted):
                return Match.NO
        if any(self._is_inherited_by(outline.definition(holder)) for holder in around if holder.kind in TYPE_KINDS):
            return Match.LIKELY
        if self._sees(path) and any(self._owner in holder.signature for holder in around if holder.kind != "method"):
            return Match.LIKELY
        if self._symbol.kind == "property" and not (use.receiver or use.is_call):  # mostly some local variable
            return Match.REMOTE
        return Match.LIKELY if self.is_distinctive else Match.POSSIBLE if self._sees(path) else Match.REMOTE

    def _is_inherited_by(self, subtype: Definition) -> bool:
        """And not overridden on the way."""
        for path, supertype, _ in supertypes_of(self._snapshot, subtype):
            name = f"{supertype.qualified_name}.{self._symbol.name}"
            if outline_of(self._snapshot, path).named(name):
                return path in self._homes and name == self._symbol.qualified_name
        return False

    def _is_in_body(self, path: str, use: Reference) -> bool:
        """Whether a bare name stands where the member is in scope: in a Python class's body, or in its function."""
        around = outline_of(self._snapshot, path).around(use.line) if path == self._path else []
        owners = [holder for holder in around if holder.name == self._owner]
        is_class_body = self.dialect == "python" and bool(owners) and around[-1].kind != "method"
        return is_class_body or (bool(owners) and owners[-1].kind in ("function", "method"))

    def _is_beside(self, path: str) -> bool:
        shares_folder = self.dialect in ("go", "csharp", "swift") and folder_of(path) == folder_of(self._path)
        return path in self._homes or shares_folder

    def _sees(self, path: str) -> bool:
        if path not in self._seen_from:
            self._seen_from[path] = self._imports_its_home(path)
        return self._seen_from[path]

    def _imports_its_home(self, path: str) -> bool:
        targets = scope_of(self._snapshot, path).by_target
        if self._is_beside(path) or not self._homes.isdisjoint(targets):
            return True
        if self.dialect == "go":
            return any(folder_of(target) == folder_of(self._path) for target in targets)
        wanted, files = (self._path, self._owner or self._symbol.name), self._snapshot.files
        wholes = [to for to, bindings in targets.items() if to in files and any(b.original == WHOLE for b in bindings)]
        return any(wanted in trail(self._snapshot, file, wanted[1]) for file in (path, *wholes))

    def _is_named_like_owner(self, receiver: str) -> bool:
        """As `store` is like Storage, and `self._session` like Session."""
        words, owner = parts(receiver), parts(self._owner)
        if not words or not owner:
            return False
        if is_common(self._symbol.name):  # a `reader` with a Read is rarely the GridReader
            return words[-len(owner) :] == owner
        size = max(_SHORTEST_ABBREVIATION, len(words[-1]) - 1)
        return words[-1] == owner[-1] or (len(words[-1]) >= size and words[-1][:size] == owner[-1][:size])

    def _wraps_a_namesake(self) -> bool:
        """Its body calls a method of the same name on something else, which must then be defined out of sight."""
        symbol = self._symbol
        body = "\n".join(self._snapshot.lines(self._path)[symbol.name_line : symbol.end_line])
        receivers = re.findall(rf"([\w$]*)\.{re.escape(symbol.name)}\(", body) if f".{symbol.name}(" in body else []
        return not OWN_OBJECT.issuperset(receivers)

    @cached_property
    def _is_local(self) -> bool:
        """Defined inside a function. JavaScript's functions hand such definitions out as objects."""
        around = outline_of(self._snapshot, self._path).around(self._symbol.name_line)
        holders = (each for each in around if self._symbol.qualified_name.startswith(f"{each.qualified_name}."))
        return self.dialect != "javascript" and any(holder.kind in CALLABLE_KINDS for holder in holders)

    @cached_property
    def _is_static(self) -> bool:
        """Reached through its type's name, which C#'s extension methods are not."""
        head, _, parameters = self._symbol.signature.partition("(")
        return "static" in head.split() and not parameters.lstrip().startswith("this ")

    @cached_property
    def _is_global(self) -> bool:
        return self.dialect in GLOBAL_NAMES and not self._symbol.signature.startswith("static ")

    @cached_property
    def _is_unique(self) -> bool:
        return not self._rivals and not self._wraps_a_namesake()

    @cached_property
    def _has_unique_owner(self) -> bool:
        """No other type that has a member of this name would suit the same receiver."""
        owners = (name.rpartition(".")[0].rpartition(".")[2] for _, name in self._rivals)
        return len(self._rivals) < MOST_NAMESAKES - 1 and not any(map(self._is_named_like_owner, owners))

    @cached_property
    def _homes(self) -> set[str]:
        """Its file; in C also the headers that declare it, or for a declaration the files that define it."""
        if self.dialect != "c" or not (self._is_global or self._owner):
            return {self._path}
        twins = (path for path, name in self._namesakes if name == self._symbol.qualified_name)
        return {self._path, *(path for path in twins if is_header(path) != is_header(self._path))}

    @cached_property
    def _rivals(self) -> set[tuple[str, str]]:
        return self._namesakes - self._overrides - {(home, self._symbol.qualified_name) for home in self._homes}

    @cached_property
    def _namesakes(self) -> set[tuple[str, str]]:
        """Some of the definitions of this name. Tests' doubles do not count."""
        snapshot, name = self._snapshot, self._symbol.name
        rows = snapshot.stored.rows(
            "SELECT path, qualified_name FROM symbols JOIN files ON id = file_id "
            "WHERE folded_name = ? AND name = ? AND files.role != 'test' LIMIT ?",
            fold(name),
            name,
            MOST_NAMESAKES,
        )
        rows = [row for row in rows if row[0] not in snapshot.buffers]
        for path, buffer in snapshot.buffers.items():
            if buffer and buffer.file.role != "test":
                rows += [(path, symbol.qualified_name) for symbol in buffer.parsed.symbols if symbol.name == name]
        return {row for row in rows if dialect_of(snapshot.files[row[0]].language) == self.dialect}
