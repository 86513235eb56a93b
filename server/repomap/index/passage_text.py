"""The text that stands for a chunk in search by meaning.

Models match questions to words better than to punctuation, and cost by the token. So a chunk of code becomes its name,
its comments and messages, and then each new word of its identifiers: half the tokens of the code, and better answers.
"""

import functools
import posixpath
import re
from collections.abc import Sequence
from itertools import islice

from repomap.files.roles import Role
from repomap.index.terms import WORD, parts, words_in
from repomap.languages.model import CALLABLE_KINDS, Symbol

# In order of embedding. Translations, lock files and data are left to the word index.
_EMBEDDED_ROLES: tuple[Role, ...] = ("code", "config", "doc", "example", "test")

_CODE_WORDS = 80
_PROSE_WORDS = 50
_DOCUMENT_WORDS = 35
_MOST_CHARS = 20_000
_SYNTAX = frozenset(
    """a an and as bool const def do elif else end err false final fn for from fun func function if import in int is
    let local mut new nil none not null of ok or override private protected pub public ref return self some static str
    string the then this to true val var void""".split()  # noqa: SIM905
)
_COMMENT = re.compile(
    r"^[ \t]*(?://+!?|#(?![\[!]|include|define|if|endif|else)|/\*+|\*(?=[ \t])|--+)[ \t]*(.*)|[ \t](?://|#) (.*)$", re.M
)
_STRING = re.compile(r'"""(.*?)"""|"((?:[^"\\\n]++|\\.)*+)"|\'((?:[^\'\\\n]++|\\.)*+)\'', re.DOTALL)
_NOT_PROSE = re.compile(r"[^\w.,'\- ]+")
_DOCUMENT_WORD = re.compile(r"[^\W\d_][\w']+")


def passage_text(path: str, role: Role, symbol: Symbol | None, lines: Sequence[str]) -> str:
    """Return the text to embed for a chunk, or "" if it gets no vector."""
    if role not in _EMBEDDED_ROLES:
        return ""
    if role == "doc":
        words = _DOCUMENT_WORD.finditer(" ".join(lines[bool(symbol) :])[:_MOST_CHARS])
        return (f"{symbol.name}: " if symbol else "") + " ".join(word[0] for word in islice(words, _DOCUMENT_WORDS))
    place = _place(path)
    if role in ("test", "example"):  # their names say what they are about
        return f"{_spoken(symbol.name) if symbol else ''} ({place})"
    name = _spoken(symbol.qualified_name) if symbol else ""
    prose, code = _prose_and_code("\n".join(lines)[:_MOST_CHARS])
    others = _new_words(code, set(f"{_spoken(' '.join(prose))} {name}".split()))
    return f"{name} ({place}): {' '.join(prose)}\n{' '.join(others[: _CODE_WORDS - len(prose)])}"


def priority_of(role: Role, kind: str, lines: int) -> int:
    """Return a chunk's place in the order of embedding, lowest first. Most answers lie in the longer functions."""
    return 10 * _EMBEDDED_ROLES.index(role) + 2 * (kind not in CALLABLE_KINDS) + max(0, 5 - lines.bit_length())


@functools.lru_cache(maxsize=1)
def _place(path: str) -> str:
    return _spoken(" ".join(posixpath.splitext(path)[0].split("/")[-2:]))


def _prose_and_code(text: str) -> tuple[list[str], str]:
    """Return the words of comments and of strings that read as sentences, and the text without its comments."""
    pieces = _COMMENT.split(text)  # code, a whole line's comment, a trailing one, code again
    comments = [whole_line or trailing or "" for whole_line, trailing in zip(pieces[1::3], pieces[2::3], strict=True)]
    code = "".join(pieces[::3])
    messages = [string for groups in _STRING.findall(code) if len((string := "".join(groups)).split()) >= 3]
    return _NOT_PROSE.sub(" ", " ".join(comments + messages)).split()[:_PROSE_WORDS], code


def _new_words(code: str, seen: set[str]) -> list[str]:
    words: list[str] = []
    for identifier in dict.fromkeys(words_in(code)):
        telling = _telling_parts(identifier)
        if not seen.issuperset(telling):
            words += telling
            seen.update(telling)
    return words


def _spoken(text: str) -> str:
    return " ".join(parts(text) if text.isascii() else [part for word in WORD.findall(text) for part in parts(word)])


@functools.lru_cache(maxsize=100_000)
def _telling_parts(word: str) -> tuple[str, ...]:
    return tuple(part for part in parts(word) if len(part) > 1 and not part.isdigit() and part not in _SYNTAX)
