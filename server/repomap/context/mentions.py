"""The files and symbols that documents name. A name that could mean several things links to none."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from repomap.context.documents import documents, is_map, prose_lines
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
    is_subject: bool  # named by a heading or a directive, so the text is about it


class _Name(NamedTuple):
    line: int
    parts: tuple[str, ...]
    is_marked: bool  # by parentheses or a role, as a plain word in backticks is not
    is_subject: bool


def mentions_in(snapshot: Snapshot, document: str) -> list[Mention]:
    reader = snapshot.memo(_Readers)[document]
    found = [*reader.paths, *(mention for name in reader.names for mention in reader.symbols_called(name))]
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
    return [mention for reader in readers for mention in reader.paths if mention.path == path]


def _readers_with(snapshot: Snapshot, name: str) -> Iterator["_Reader"]:
    readers, known = snapshot.memo(_Readers), documents(snapshot)
    for document in snapshot.files_mentioning(name) if known else ():
        if document in known and name in readers[document].text:
            yield readers[document]


class _Readers(dict[str, "_Reader"]):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __missing__(self, document: str) -> "_Reader":
        reader = self[document] = _Reader(self._snapshot, document)
        return reader


class _Reader:
    """One document, read only as far as it is asked about."""

    def __init__(self, snapshot: Snapshot, document: str) -> None:
        self._snapshot = snapshot
        self._document = document
        self.text = "" if is_map(snapshot, document) else snapshot.text(document)

    @cached_property
    def names(self) -> dict[str, list[_Name]]:
        headings = {section.name_line for section in self._sections}
        names = defaultdict(list)
        for number, line in self._prose:
            for name in _names_in(line, number, number in headings):
                names[name.parts[-1]].append(name)
        return dict(names)

    @cached_property
    def paths(self) -> list[Mention]:
        found = []
        for number, line in self._prose:
            words = (word.rstrip(".") for word in _PATH.findall(_URL.sub("", line)) if "." in word or "/" in word)
            for path in dict.fromkeys(filter(None, map(self._path_meant, words))):
                section = self._section_at(number)
                is_heading = section is not None and section.name_line == number
                found.append(Mention(self._document, number, section, path, None, is_heading))
        return found

    def symbols_called(self, word: str) -> Iterator[Mention]:
        definitions = self._snapshot.memo(_Definitions)[word] if word in self.names else []
        for name in self.names[word] if definitions else ():
            for path, symbol in self._meant(name, definitions):
                yield Mention(self._document, name.line, self._section_at(name.line), path, symbol, name.is_subject)

    def _meant(self, name: _Name, definitions: list[tuple[str, Symbol]]) -> list[tuple[str, Symbol]]:
        *owners, word = name.parts
        if owners:
            fitting = [(path, symbol) for path, symbol in definitions if _has_owners(path, symbol, owners)]
        elif word.isalpha() and word.islower() and not name.is_marked and not name.is_subject:
            return []  # as likely a parameter or a value
        else:
            is_telling = bool(_CODE_SHAPE.search(word))
            fitting = [
                (path, symbol)
                for path, symbol in definitions
                if not (owner := self._owner(path, symbol)) or owner in self.names or is_telling
            ]
        narrowings: tuple[Callable[[str, Symbol], bool], ...] = (
            lambda path, symbol: self._owner(path, symbol) in (owners[-1:] or [""]),
            lambda path, symbol: self._owner(path, symbol) in self._subject_before(name.line),
            lambda path, symbol: self._owner(path, symbol) in self.names,
            lambda path, symbol: any(mention.path == path for mention in self.paths),
        )
        for keeps in narrowings:
            if not _is_one_thing(fitting):
                fitting = [definition for definition in fitting if keeps(*definition)] or fitting
        return fitting if _is_one_thing(fitting) else []

    def _owner(self, path: str, symbol: Symbol) -> str:
        is_member = symbol.kind in ("method", "property") or symbol.qualified_name != symbol.name
        if is_member and symbol.parent >= 0 and symbol.kind not in ("method", "property"):
            is_member = self._snapshot.memo(_Definitions).symbols(path)[symbol.parent].kind != "module"
        return symbol.qualified_name.removesuffix(symbol.name)[:-1].rpartition(".")[2] if is_member else ""

    def _subject_before(self, line: int) -> tuple[str, ...]:
        """The type that the text around `line` describes."""
        return next((name.parts[-1:] for name in reversed(self._types) if name.line <= line), ())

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

    def _section_at(self, line: int) -> Symbol | None:
        return next((section for section in reversed(self._sections) if section.start_line <= line), None)

    @cached_property
    def _types(self) -> list[_Name]:
        names = (name for word, names in self.names.items() if word[0].isupper() for name in names)
        return sorted(name for name in names if name.is_subject)

    @cached_property
    def _sections(self) -> list[Symbol]:
        return list(self._snapshot.symbols(self._document))

    @cached_property
    def _prose(self) -> list[tuple[int, str]]:
        return list(prose_lines(self._snapshot, self._document)) if self.text else []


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
            yield _Name(number, parts, has_role or bool(name[2]), is_heading or bool(directive))


def _has_owners(path: str, symbol: Symbol, owners: list[str]) -> bool:
    """`flask.Flask.run` fits Flask.run in src/flask/app.py, and so does `flask.run`; `os.path.join` fits no `join`."""
    surroundings = re.split(r"[/.:]+", f"{path}/{symbol.qualified_name.removesuffix(symbol.name)}".lower())
    return all(owner.lower() in surroundings for owner in owners)


def _is_one_thing(definitions: list[tuple[str, Symbol]]) -> bool:
    """Overloads are one thing, and so are a header's declaration and the definition."""
    places = {path for path, _ in definitions if not path.endswith((".h", ".hpp", ".pyi", ".d.ts"))}
    return len(places) <= 1 and len({symbol.qualified_name for _, symbol in definitions}) == 1
