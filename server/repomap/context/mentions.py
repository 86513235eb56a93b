"""The files and symbols that documents name. A name that could mean several things links to none."""

import bisect
import itertools
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from repomap.context.documents import documents, is_map, prose_lines
from repomap.index.outline import is_declaration_file
from repomap.index.snapshot import Snapshot
from repomap.languages.model import Symbol

_SPAN = re.compile(r"(:)?`+[~!.]?([^`]{1,200})`")
_DIRECTIVE = re.compile(
    r"\s*(?:\.\. (?:\w+:)?(?:auto)?(?:class|function|method|exception|data|attribute)::|:::) +(\S+)"
)
_QUALIFIER = re.compile(r"::|->|[.#\\]")
_NAME = re.compile(rf"[@$]?((?:[^\W\d]\w*(?:{_QUALIFIER.pattern}))*[^\W\d]\w*[?!]?)(\(.*|<.*>|/\d)?")
_BARE_NAME = re.compile(r"(?<![\w./:#-])[A-Za-z_]\w*+(?:(?:\.|::)[A-Za-z_]\w*+)*+(?:\(\))?(?![/-])")
_CODE_SHAPE = re.compile(r"[A-Za-z\d]_[A-Za-z]|[a-z][A-Z]|\(\)|[A-Z]\w*(?:\.|::)[a-z]\w\w")
_URL = re.compile(r"\b[a-z]+://[^\s<>`)]+")
_PATH = re.compile(r"(?<![\w.@%/+-])[\w.@%/+-]++(?<=[\w/.])")
_NOT_DEFINITIONS = frozenset({"impl", "section", "test", "constructor"})


class Mention(NamedTuple):
    document: str
    line: int
    section: Symbol | None
    path: str  # a folder's ends with "/"
    symbol: Symbol | None
    emphasis: int  # 2 in a directive that documents it, 1 in a heading, else 0


class _Name(NamedTuple):
    line: int
    parts: tuple[str, ...]
    is_marked: bool  # by parentheses or a role, as a plain word in backticks is not
    emphasis: int


def mentions_in(snapshot: Snapshot, document: str) -> list[Mention]:
    reader = snapshot.memo(_Readers)[document]
    words = dict.fromkeys(name.parts[-1] for number in reader.names.prose for name in reader.names.on_line(number))
    found = [mention for number in reader.names.prose for mention in reader.paths_on(number)]
    found += [mention for word in words for mention in reader.symbols_called(word)]
    return sorted(found, key=lambda mention: mention.line)


def mentions_of_symbols(snapshot: Snapshot, path: str, symbols: Iterable[Symbol]) -> list[Mention]:
    found = []
    wanted = set(symbols)
    for name in sorted({symbol.name for symbol in wanted if symbol.kind not in _NOT_DEFINITIONS}):
        for reader in _readers_with(snapshot, name):
            found += [m for m in reader.symbols_called(name) if m.path == path and m.symbol in wanted]
    return found


def mentions_of_path(snapshot: Snapshot, path: str) -> list[Mention]:
    readers = _readers_with(snapshot, posixpath.basename(path.rstrip("/")))
    return [mention for reader in readers for mention in reader.naming(path)]


def _readers_with(snapshot: Snapshot, name: str) -> Iterator["_Reader"]:
    readers, known = snapshot.memo(_Readers), documents(snapshot)
    for document in snapshot.files_mentioning(name) if known else ():
        if document in known and name in readers[document].names.text:
            yield readers[document]


class _Readers(dict[str, "_Reader"]):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, document: str) -> "_Reader":
        reader = self[document] = _Reader(self._snapshot, document)
        return reader


class _Names:
    """The names in one document, found only as far as they are asked about. It is kept until the file changes."""

    def __init__(self, snapshot: Snapshot, document: str) -> None:
        self.text = "" if is_map(snapshot, document) else snapshot.text(document)
        self.prose: Mapping[int, str] = prose_lines(snapshot, document) if self.text else {}
        self._sections = list(snapshot.symbols(document))
        self.headings = {section.name_line for section in self._sections}
        self._by_line: dict[int, list[_Name]] = {}
        self._by_ending: dict[str, list[_Name]] = {"": []}

    def on_line(self, number: int) -> list[_Name]:
        if number not in self._by_line:
            self._by_line[number] = list(_names_in(self.prose.get(number, ""), number, number in self.headings))
        return self._by_line[number]

    def ending(self, word: str) -> list[_Name]:
        if word not in self._by_ending:
            names = (name for number in self.lines_with(word) for name in self.on_line(number))
            self._by_ending[word] = [name for name in names if name.parts[-1] == word]
        return self._by_ending[word]

    def lines_with(self, word: str) -> Iterable[int]:
        found = re.finditer(rf"{re.escape(word)}(?!\w)", self.text)
        return dict.fromkeys(bisect.bisect(self._line_starts, match.start()) for match in found)

    def section_at(self, line: int) -> Symbol | None:
        return next((section for section in reversed(self._sections) if section.start_line <= line), None)

    @cached_property
    def types(self) -> list[_Name]:
        numbers = (number for number, line in self.prose.items() if number in self.headings or "::" in line)
        return [name for n in numbers for name in self.on_line(n) if name.emphasis and name.parts[-1][0].isupper()]

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(itertools.accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))


class _Reader:
    """What one document's names mean in one snapshot."""

    def __init__(self, snapshot: Snapshot, document: str) -> None:
        self._snapshot = snapshot
        self._document = document
        self.names = snapshot.of_file(_Names, document)

    def paths_on(self, number: int) -> Iterator[Mention]:
        words = _PATH.findall(_URL.sub("", self.names.prose.get(number, "")))
        paths = (self._path_meant(word.rstrip(".")) for word in words if "." in word.rstrip(".") or "/" in word)
        for path in dict.fromkeys(filter(None, paths)):
            yield Mention(
                self._document, number, self.names.section_at(number), path, None, int(number in self.names.headings)
            )

    def naming(self, path: str) -> list[Mention]:
        numbers = self.names.lines_with(posixpath.basename(path.rstrip("/")))
        return [mention for number in numbers for mention in self.paths_on(number) if mention.path == path]

    def symbols_called(self, word: str) -> Iterator[Mention]:
        for name in self.names.ending(word):
            for path, symbol in self._meant(name, self._snapshot.memo(_Definitions)[word]):
                yield Mention(self._document, name.line, self.names.section_at(name.line), path, symbol, name.emphasis)

    def _meant(self, name: _Name, definitions: list[tuple[str, Symbol]]) -> list[tuple[str, Symbol]]:
        *owners, word = name.parts
        if owners:
            fitting = [(path, symbol) for path, symbol in definitions if _has_owners(path, symbol, owners)]
        elif word.isalpha() and word.islower() and not name.is_marked and not name.emphasis:
            return []  # as likely a parameter or a value
        else:
            is_telling = bool(_CODE_SHAPE.search(word))
            fitting = [
                (path, symbol)
                for path, symbol in definitions
                if not (owner := self._owner(path, symbol)) or is_telling or self.names.ending(owner)
            ]
        narrowings: tuple[Callable[[str, Symbol], bool], ...] = (
            lambda path, symbol: self._owner(path, symbol) in (owners[-1:] or self._subject_before(name.line)),
            lambda path, symbol: not self._owner(path, symbol),
            lambda path, symbol: bool(self.names.ending(self._owner(path, symbol))),
            lambda path, symbol: bool(self.naming(path)),
        )
        for keeps in narrowings:
            if fitting and not _is_one_thing(self._snapshot, fitting):
                fitting = [definition for definition in fitting if keeps(*definition)] or fitting
        return fitting if _is_one_thing(self._snapshot, fitting) else []

    def _owner(self, path: str, symbol: Symbol) -> str:
        is_member = symbol.kind in ("method", "property") or symbol.qualified_name != symbol.name
        if is_member and symbol.parent >= 0 and symbol.kind not in ("method", "property"):
            is_member = self._snapshot.memo(_Definitions).symbols(path)[symbol.parent].kind != "module"
        return symbol.qualified_name.removesuffix(symbol.name)[:-1].rpartition(".")[2] if is_member else ""

    def _subject_before(self, line: int) -> tuple[str, ...]:
        """Return the type that the text around `line` describes."""
        return next((name.parts[-1:] for name in reversed(self.names.types) if name.line <= line), ())

    def _path_meant(self, word: str) -> str:
        places = self._snapshot.memo(_Places)
        word = unquote(word)
        for start in (posixpath.dirname(self._document), ""):
            path = posixpath.normpath(posixpath.join(start, word)).lstrip("/")
            if path in self._snapshot.files:
                return path
            if "/" in word and path in places.folders:
                return f"{path}/"
        endings = [path for path in places.by_name.get(posixpath.basename(word), ()) if f"/{path}".endswith(f"/{word}")]
        return endings[0] if len(endings) == 1 and self._snapshot.files[endings[0]].role == "code" else ""


class _Places:
    def __init__(self, snapshot: Snapshot) -> None:
        self.by_name: dict[str, list[str]] = {}
        self.folders: set[str] = set()
        for path in snapshot.files:
            folder, _, name = path.rpartition("/")
            self.by_name.setdefault(name, []).append(path)
            while folder and folder not in self.folders:
                self.folders.add(folder)
                folder = folder.rpartition("/")[0]


class _Definitions(dict[str, list[tuple[str, Symbol]]]):
    """By exact name, those of the implementation that other code can reach."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._symbols: dict[str, list[Symbol]] = {}

    def symbols(self, path: str) -> list[Symbol]:
        if path not in self._symbols:
            self._symbols[path] = list(self._snapshot.symbols(path))
        return self._symbols[path]

    def __missing__(self, name: str) -> list[tuple[str, Symbol]]:
        found = self[name] = [
            (path, symbol)
            for path, symbol in self._snapshot.symbols_named(name)
            if symbol.name == name
            and symbol.kind not in _NOT_DEFINITIONS
            and self._snapshot.files[path].role == "code"
            and (symbol.parent < 0 or self.symbols(path)[symbol.parent].kind not in ("function", "method"))
        ]
        return found


def _names_in(line: str, number: int, is_heading: bool) -> Iterator[_Name]:
    if directive := _DIRECTIVE.match(line):
        written = [(directive[1], True)]
    else:
        written = [(span[2].strip(), bool(span[1])) for span in _SPAN.finditer(line)]
        if _CODE_SHAPE.search(line):
            rest = _URL.sub("", _SPAN.sub(" ", line))
            written += [(word, False) for word in _BARE_NAME.findall(rest) if _CODE_SHAPE.search(word)]
    for text, has_role in written:
        if name := _NAME.fullmatch(text):
            parts = tuple(_QUALIFIER.split(name[1]))
            yield _Name(number, parts, has_role or bool(name[2]), 2 if directive else int(is_heading))


def _has_owners(path: str, symbol: Symbol, owners: list[str]) -> bool:
    """Return whether a definition lies under these qualifiers.

    `flask.Flask.run` fits Flask.run in src/flask/app.py, and so does `flask.run`; `os.path.join` fits no `join`.
    """
    surroundings = re.split(r"[/.:]+", f"{path}/{symbol.qualified_name.removesuffix(symbol.name)}".lower())
    return all(owner.lower() in surroundings for owner in owners)


def _is_one_thing(snapshot: Snapshot, definitions: list[tuple[str, Symbol]]) -> bool:
    """Return whether the definitions are overloads of one, or one with its declarations."""
    places = {path for path, _ in definitions if not is_declaration_file(snapshot, path)}
    return len(places) <= 1 and len({symbol.qualified_name for _, symbol in definitions}) == 1
