"""Read a question: its telling words, anything in it that must match exactly, and what kind of file it asks for."""

import itertools
import re
from dataclasses import dataclass

from repomap.files.roles import Role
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
_NAME = re.compile(r"\b[^\W\d]\w*(?:(?:::|->|[.#\\])[^\W\d]\w*)*")
_IDENTIFIER = re.compile(r"[^\W_]_|_[^\W_]|^[a-z]{2,}[A-Z]|\w::\w")
_FILTER = re.compile(r"(?<!\S)(-?)(path|lang|language):(\S+)")
_ASKED_ROLES: dict[Role, re.Pattern[str]] = {
    "test": re.compile(
        r"\b(?:(?:which|what|unit|integration|the) )?tests (?:for|of|that|cover\w*|check\w*)\b|\btest (?:for|that)\b"
        r"|\b(?:which|what|unit|integration) tests?\b|\btested\b|^tests\b|\btests\W*$",
        re.IGNORECASE,
    ),
    "doc": re.compile(r"\b(?:docs|documentation|documented|readme|changelog|tutorial)\b", re.IGNORECASE),
    "example": re.compile(r"\b(?:examples?|samples?) (?:of|for|that)\b|\bexamples\b", re.IGNORECASE),
}
_HOW_TO = re.compile(r"\bhow (?:to|(?:do|can|should) (?:i|you))\b", re.IGNORECASE)
_POINTED = re.compile(r"\b(?:where|what|why|we|i|my)\b(?![/'])", re.IGNORECASE)
QUALIFIER = re.compile(r"::|->|[.#\\]")


@dataclass(frozen=True)
class Question:
    text: str
    terms: tuple[str, ...]  # stems of the telling words, in order
    words: tuple[str, ...]  # one for each term
    compounds: tuple[str, ...]  # stems of whole identifiers, and of neighbouring words run together
    names: tuple[str, ...]  # words that are written like a name: capitalised, qualified, or an identifier
    identifiers: tuple[str, ...]  # those that can only be code, such as max_retries or parseUrl
    quoted: tuple[str, ...]
    subject: str  # the one name that the question consists of, apart from filler; or ""
    asked_role: Role | None = None
    is_how_to: bool = False
    is_pointed: bool = False  # about one place or behaviour, where others name a topic


def read_question(text: str) -> Question:
    role = next((role for role, pattern in _ASKED_ROLES.items() if pattern.search(text)), None)
    topic = _ASKED_ROLES[role].sub(" ", text) if role else text
    if not _telling_words(topic, keep_filler=False):
        topic = text
    quoted = ["".join(groups) for groups in _QUOTED.findall(text)]
    telling = [name for name in _NAME.findall(topic) if name.lower() not in _FILLER] or _NAME.findall(topic)
    identifiers = [name for name in telling if _IDENTIFIER.search(name) or f"{name}()" in text]
    names = [name for name in telling if name in identifiers or not name.islower() or QUALIFIER.search(name)]

    words: dict[str, str] = {}
    for word in _telling_words(topic, keep_filler=False) or _telling_words(topic, keep_filler=True):
        if len(words) < _MOST_TERMS:
            words.setdefault(stem(word), word)
    compounds = [whole(word) for word in WORD.findall(topic) if len(parts(word)) > 1]
    compounds += [stem(first + second) for first, second in itertools.pairwise(words.values())]
    return Question(
        text=text,
        terms=tuple(words),
        words=tuple(words.values()),
        compounds=tuple(term for term in dict.fromkeys(compounds) if term not in words)[:_MOST_TERMS],
        names=tuple(dict.fromkeys(names))[:_MOST_EXACT],
        identifiers=tuple(dict.fromkeys(identifiers))[:_MOST_EXACT],
        quoted=tuple(dict.fromkeys(phrase.strip() for phrase in quoted if phrase.strip()))[:_MOST_EXACT],
        subject=telling[0] if len(telling) == 1 else "",
        asked_role=role,
        is_how_to=bool(_HOW_TO.search(text)),
        is_pointed=bool(_POINTED.search(text)) and len(words) > 2,
    )


def without_filters(text: str) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """The question, and the paths and languages that words such as `path:src`, `-path:docs` and `lang:go` name."""
    paths: list[str] = []
    languages: list[str] = []
    quotes = [match.span() for match in _QUOTED.finditer(text)]

    def take(match: re.Match[str]) -> str:
        negated, key, value = match.groups()
        if any(start < match.start() < end for start, end in quotes) or (negated and key != "path"):
            return match[0]
        (paths if key == "path" else languages).append(f"!{value}" if negated else value)
        return ""

    return _FILTER.sub(take, text).strip(), tuple(paths), tuple(languages)


def _telling_words(text: str, *, keep_filler: bool) -> list[str]:
    split = [parts(word) for word in WORD.findall(text)]
    return [part for word in split for part in word if keep_filler or len(word) > 1 or part not in _FILLER]
