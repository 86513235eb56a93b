"""Read translation catalogues: each text that a user sees, with the key by which code asks for it.

They are read by pattern, since a parser of the format would not tell the line of an entry.
"""

import re
from collections.abc import Callable, Iterator

from repomap.languages.messages import Message, template_of

_LONGEST_TEXT = 1_000
_OWN_FORMAT = re.compile(r".*\.(po|pot|xlf|xliff|arb|resx|resw|strings|xcstrings|ftl)")
_SHARED_FORMAT = re.compile(r".*\.(json5?|ya?ml|toml|ini|properties|xml|php|[cm]?[jt]s|lua)")
_CATALOGUE_PATH = re.compile(
    r"(^|/)(_?locales?|translations?|i18n|l10n|intl|langs?|languages?)/"
    r"|(^|/)[\w-]*(messages?|strings|labels|translations?)[\w.-]*\.(properties|xml|json|ya?ml)$"
    r"|bundle[\w.-]*\.properties$"
    r"|(^|[/._])(?!ci|cd|db)[a-z]{2}([-_][a-z]{2,4})?\.(json|ya?ml|toml|properties)$"
)
_PO_STRINGS = r'((?:"(?:[^"\\\n]++|\\.)*+"\s*+)++)'
_PO_FIELD = re.compile(rf"msg(?<![^\n]msg)(id|str(?:\[\d+\])?) {_PO_STRINGS}")  # a literal start is found faster than ^
_PO_JOINT = re.compile(r'"\s*\n\s*"')
_XML_TAG = re.compile(r"<([\w-]+)([^<>]{0,500}+)>([^<]*+(?:<(?:/?(?:[bixu]|xliff:g|g)\b)[^<>]*+>[^<]*+){0,20}+)")
_XML_KEY = re.compile(r'\b(?:resname|name|key|id)="([^"]+)"')
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_PAIR = re.compile(
    rf"(?P<indent>[ \t]*+)(?:\$\w+)?\[?(?P<key>{_QUOTED}|[\w.@-]++)\]?[ \t]*+(?:=>|[:=])[ \t]*+"
    rf"(?:(?P<quoted>{_QUOTED})|(?P<bare>.*))"
)
_OPENS = re.compile(r"(?:[{\[(]|array ?\(|[|>][-+]?)?\s*")
_TEXT_FIELDS = frozenset(
    {"message", "defaultMessage", "translation", "string", "value", "zero", "one", "other", "many"}
)

_Entry = tuple[int, str, str]  # line, text as written, key


def is_catalogue(path: str) -> bool:
    lower = path.lower()
    return bool(_OWN_FORMAT.fullmatch(lower) or (_SHARED_FORMAT.fullmatch(lower) and _CATALOGUE_PATH.search(lower)))


def translations_in(path: str, text: str) -> list[Message]:
    """Return the entries of a catalogue. A nested key is given whole, as `errors.user.locked`."""
    read: Callable[[str], Iterator[_Entry]] = _pairs
    if path.lower().endswith((".po", ".pot")):
        read = _gettext
    elif text.lstrip().startswith("<") and not text.lstrip().startswith("<?php"):
        read = _xml
    entries = (entry for entry in read(text) if 0 < len(entry[1]) <= _LONGEST_TEXT)
    return [Message(line, template_of(written), key) for line, written, key in entries]


def _gettext(text: str) -> Iterator[_Entry]:
    line, counted, key = 1, 0, ""
    for field in _PO_FIELD.finditer(text):
        strings = field[2].rstrip()
        content = (_PO_JOINT.sub("", strings) if "\n" in strings else strings)[1:-1]
        if field[1] == "id":
            key = content
        elif key:
            line, counted = line + text.count("\n", counted, field.start()), field.start()
            yield line, content, key


def _xml(text: str) -> Iterator[_Entry]:
    line, counted, key = 1, 0, ""
    for tag in _XML_TAG.finditer(text):
        if named := _XML_KEY.search(tag[2]):
            key = named[1]
        if (content := tag[3].strip()) and key and tag[1] not in ("comment", "note"):
            line, counted = line + text.count("\n", counted, tag.start()), tag.start()
            yield line, content, key


def _pairs(text: str) -> Iterator[_Entry]:
    """Read `key = text` in any of its spellings. Indentation tells the nesting."""
    parents: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        pair = _PAIR.match(line)
        if pair is None:
            if parents and len(line) - len(line.lstrip()) > parents[-1][0] and line.strip(" \t{}[](),;"):
                yield number, line.strip(" \t,\"'"), ".".join(name for _, name in parents)  # a block of text
            continue
        indent, key = len(pair["indent"]), pair["key"].strip("\"'")
        while parents and parents[-1][0] >= indent:
            parents.pop()
        if pair["quoted"] is None and _OPENS.fullmatch(pair["bare"]):
            parents.append((indent, key))
            continue
        names = [name for _, name in parents] + ([] if parents and key in _TEXT_FIELDS else [key])
        yield number, pair["quoted"][1:-1] if pair["quoted"] else pair["bare"].strip(), ".".join(names)
