"""Read a question: its telling words, and anything in it that must match exactly."""

import re
from dataclasses import dataclass

from repomap.index.terms import WORD, parts, stem, whole

_MOST_TERMS = 24
_MOST_EXACT = 8
_FILLER = frozenset(
    """a about after all also an and any are as at be been before being between both but by can could did do does doing
    done each for from had has have how i if in into is it its just me my no not of on once one only or other our out
    over s same should so some such t than that the their them then there these they this those through to too under up
    us very via was we were what when where whether which while who why will with within without would you your
    doesn don isn didn aren
    code codebase defined find happen happens implemented located logic show work works handled""".split()  # noqa: SIM905
)
_QUOTED = re.compile(r'"([^"\n]+)"|“([^”\n]+)”|`([^`\n]+)`|(?<!\w)[\'‘]([^\'‘’\n]+)[\'’](?!\w)')
_NAME = re.compile(r"[^\W\d][\w$]*(?:(?:::|->|[.#\\])[^\W\d][\w$]*)*[?!]?")
_CODE_SHAPE = re.compile(r"_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|::|->|\w\w[.#\\]\w\w")
QUALIFIER = re.compile(r"::|->|[.#\\]")


@dataclass(frozen=True)
class Question:
    text: str
    terms: tuple[str, ...]  # stems of the telling words, in order
    words: tuple[str, ...]  # as typed, one for each term
    compounds: tuple[str, ...]  # stems of whole identifiers, and of neighbouring words run together
    identifiers: tuple[str, ...]  # words that can only be code
    quoted: tuple[str, ...]
    subject: str  # the one name that the question consists of, apart from filler; or ""


def read_question(text: str) -> Question:
    quoted = [next(group for group in match.groups() if group) for match in _QUOTED.finditer(text)]
    names = _NAME.findall(text)
    telling = [name for name in names if name.lower().rstrip("?!") not in _FILLER] or names
    identifiers = [name.rstrip("?!") for name in telling if _CODE_SHAPE.search(name) or f"{name}(" in text]
    words = _telling_words(text)
    terms = {stem(word): word for word in reversed(words)}
    ordered = list(dict.fromkeys(map(stem, words)))[:_MOST_TERMS]
    compounds = [whole(word) for word in WORD.findall(text) if len(parts(word)) > 1]
    return Question(
        text=text,
        terms=tuple(ordered),
        words=tuple(terms[term] for term in ordered),
        compounds=tuple(dict.fromkeys(compounds))[:_MOST_TERMS],
        identifiers=tuple(dict.fromkeys(identifiers))[:_MOST_EXACT],
        quoted=tuple(dict.fromkeys(phrase for phrase in quoted if phrase.strip()))[:_MOST_EXACT],
        subject=telling[0].rstrip("?!") if len(telling) == 1 else "",
    )


def _telling_words(text: str) -> list[str]:
    words = [(part, len(split) > 1) for word in WORD.findall(text) for split in [parts(word)] for part in split]
    return [word for word, in_identifier in words if in_identifier or word not in _FILLER] or [w for w, _ in words]
