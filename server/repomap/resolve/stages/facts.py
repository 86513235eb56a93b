"""The sixth stage: all that one file says beyond its words and symbols. It is pure, and runs in child processes."""

import marshal
import pickle
import sqlite3
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from repomap import languages
from repomap.frameworks import hooks
from repomap.frameworks.clients.file_calls import FileCalls, calls_in
from repomap.frameworks.fixtures import fixtures_in
from repomap.frameworks.model import FileFixtures
from repomap.frameworks.wires import Strings, may_hold_strings, strings_in
from repomap.index.analysis import File
from repomap.languages.model import Symbol
from repomap.languages.uses.facts import Declarations, FileUses
from repomap.resolve.lookups import DECLARATIONS, EFFECTS, FIXTURES, Key
from repomap.resolve.steps import Offers, Stage, Step


class Mentions(NamedTuple):
    """What a file names, each with its line."""

    uses: FileUses
    strings: Strings
    in_templates: dict[str, int]


class Facts(NamedTuple):
    declarations: Declarations
    fixtures: FileFixtures
    acts_on_import: bool
    packed_mentions: bytes  # only the file itself needs them
    packed_calls: bytes  # empty for most files

    def calls(self) -> FileCalls:
        calls: FileCalls = _unpacked(self.packed_calls) if self.packed_calls else FileCalls("", [], {})
        return calls

    def mentions(self) -> Mentions:
        by_name, strings, in_templates = _unpacked(self.packed_mentions)
        return Mentions(FileUses(marshal.loads(by_name), self.declarations), strings, in_templates)


class FactsJob(NamedTuple):
    file: File
    text: str
    symbols: Sequence[Symbol]

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def size(self) -> int:
        return 2 * len(self.text)  # it takes about twice as long as reading the words

    def run(self, root: Path) -> Step:
        file, text = self.file, self.text
        uses = languages.uses_in(file.language, text)
        is_test, with_strings = file.role == "test", text if may_hold_strings(file.path, file.role) else ""
        strings = strings_in(file.path, with_strings, is_test=is_test)
        calls = calls_in(file.path, file.language, with_strings, uses, is_test=is_test)
        in_templates = hooks.names_in_templates(text) if hooks.may_hold_template(file.role, file.language) else {}
        return Step.of(
            Facts(
                uses.declarations,
                fixtures_in(text, self.symbols),
                hooks.acts_on_import(file.language, text),
                _packed((marshal.dumps(uses.by_name), strings, in_templates)),
                _packed(calls) if calls.calls or calls.definitions else b"",
            )
        )

    def without_parsing(self) -> "FactsJob":
        return self._replace(text="", symbols=())


def may_have_facts(file: File) -> bool:
    is_template = hooks.may_hold_template(file.role, file.language) and file.role != "data"
    return is_template or may_hold_strings(file.path, file.role) or file.language in languages.PROGRAMMING_LANGUAGES


def url_definition_key(path: str, name: str) -> Key:
    return path, f"/url {name}"


def _packed(value: object) -> bytes:
    return zlib.compress(pickle.dumps(value), 1)


def _unpacked(data: bytes) -> Any:
    try:
        return pickle.loads(zlib.decompress(data))
    except zlib.error as error:
        raise sqlite3.DatabaseError(f"a file's uses cannot be read: {error}") from error


def _offers(path: str, facts: Facts) -> Offers:
    parts: Sequence[Any] = facts.declarations
    for part, entries in enumerate(parts):
        yield from (((path, name), (part, value)) for name, value in entries.items())
    yield (path, DECLARATIONS), facts.declarations
    yield from ((url_definition_key(path, name), each) for name, each in facts.calls().definitions.items())
    yield (path, EFFECTS), facts.acts_on_import
    declared = {name: (each.symbol.qualified_name, each.is_automatic) for name, each in facts.fixtures.declared.items()}
    yield (path, FIXTURES), (facts.fixtures.plugins, declared)


FACTS = Stage("facts", _offers)
