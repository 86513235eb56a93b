"""Read a question: its telling words, anything in it that must match exactly, and what kind of file it asks for."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from repomap.files.roles import Role
from repomap.index.terms import WORD, parts, stem, whole
from repomap.search.paste import Paste, read_paste

_MOST_TERMS = 64  # above the words of any question; a longer text is a paste
_MOST_PASTED_TERMS = 500
_MOST_EXACT = 8
_SHORT_TERMS = 7
_EMBEDDED_CHARS = 1_000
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
_FILTER = re.compile(r"(?<!\S)(-?)(path|lang|language):(\S+)")
_ABOUT = r"(?:on|for|of|about|that|says?|explains?|describes?|mentions?|covers?|covering|checks?|checking)"
_DOCUMENTS = r"(?:docs|documentation|readme|changelog|tutorial)"
_ASKED_ROLES: dict[Role, re.Pattern[str]] = {
    "test": re.compile(rf"\b(?:(?:unit|integration) )?tests? {_ABOUT}\b|\b(?:which|what) tests?\b|\btested\b", re.I),
    "doc": re.compile(rf"\b{_DOCUMENTS} {_ABOUT}\b|\b(?:in the|which|what) {_DOCUMENTS}(?! \w)|\bdocumented\b", re.I),
    "example": re.compile(r"\b(?:examples?|samples?) (?:of|for|that)\b", re.I),
}
# These words may ask for such files, or be the subject, as in "how do we render the readme".
_WELCOME_ROLES: dict[Role, re.Pattern[str]] = {
    "test": re.compile(r"^tests\b|\btests\W*$|\b(?:unit|integration) tests?\b", re.I),
    "doc": re.compile(rf"^{_DOCUMENTS}\b|\b{_DOCUMENTS}\W*$|\bhow (?:to|(?:do|can|should) (?:i|you))\b", re.I),
    "example": re.compile(r"\bexamples\b|\bhow (?:to|(?:do|can|should) (?:i|you))\b", re.I),
}
_CHANGE = re.compile(
    r"(?:^|\b(?:to|i|we|you|please|should|must|let's) )(?:add|allow|build|change|create|extend|fix|implement|introduce"
    r"|make|migrate|move|refactor|rename|replace|support|write)\b",
    re.I,
)
IDENTIFIER = re.compile(r"[^\W_]_|_[^\W_]|^[a-z]{2,}[A-Z]|\w::\w")
QUALIFIER = re.compile(r"::|->|[.#\\]")


@dataclass(frozen=True)
class Question:
    text: str  # what is embedded
    words: Mapping[str, str]  # the stem of each telling word, in order, with its spelling
    counts: Mapping[str, int] = field(default_factory=dict)  # of the terms that a paste repeats
    compounds: tuple[str, ...] = ()  # stems of whole identifiers, and of neighbouring words run together
    names: tuple[str, ...] = ()  # words that are written like a name: capitalised, qualified, or an identifier
    identifiers: tuple[str, ...] = ()  # those that can only be code, such as max_retries or parseUrl
    quoted: tuple[str, ...] = ()
    subject: str = ""  # the one name that the question consists of, apart from filler
    is_quotation: bool = False  # all of it is quoted
    asked_role: Role | None = None
    welcome_roles: frozenset[Role] = frozenset()  # that rank as implementation does
    hints: tuple[str, ...] = ()
    paste: Paste | None = None
    paths: tuple[str, ...] = ()  # from words such as `path:src` and `-path:docs`
    languages: tuple[str, ...] = ()  # from words such as `lang:go`

    @property
    def is_spelt_out(self) -> bool:
        """Whether it gives an identifier or a quotation, for which no other word will do."""
        return bool(self.identifiers or self.quoted or self.subject in self.names)

    @property
    def is_report(self) -> bool:
        """Whether it was pasted, and is more than one long question."""
        paste = self.paste
        return paste is not None and bool(paste.frames or paste.lines[1:] or not paste.body.endswith("?"))

    @property
    def length(self) -> float:
        """0 for a report or a short question, up to 1 for a question that describes the code at length."""
        return 0.0 if self.is_report else min(1.0, max(0.0, len(self.words) / _SHORT_TERMS - 1))

    @property
    def speaks_of_tests(self) -> bool:
        return "test" in self.words and not self.is_report

    @property
    def asks_for_change(self) -> bool:
        return bool(_CHANGE.search(self.text))


def read_question(text: str, hints: Sequence[str] = ()) -> Question:
    """Return what a short question or a paste says. In a paste, quotes and filters are plain text."""
    is_quoted = _QUOTED.fullmatch(text.strip())
    if (paste := read_paste(text)) and (not is_quoted or (paste.frames and "\\n" in text)):  # a trace as one string
        return _pasted(paste, tuple(hints))
    text, paths, languages = _without_filters(text)
    if text and not WORD.search(text) and not _QUOTED.fullmatch(text):  # only punctuation, such as =>
        text = f'"{text}"'
    role = next((role for role, pattern in _ASKED_ROLES.items() if pattern.search(_QUOTED.sub("", text))), None)
    topic = _ASKED_ROLES[role].sub(" ", text) if role else text
    if not telling_words(topic):
        topic = text
    quoted = ["".join(groups) for groups in _QUOTED.findall(text)]
    telling = [name for name in _NAME.findall(topic) if name.lower() not in _FILLER] or _NAME.findall(topic)
    identifiers = [name for name in telling if IDENTIFIER.search(name) or f"{name}()" in text]
    names = [name for name in telling if name in identifiers or not name.islower() or QUALIFIER.search(name)]
    words = spellings(
        telling_words(topic) or [part for word in WORD.findall(topic) for part in parts(word)], _MOST_TERMS
    )
    return Question(
        text=text,
        words=words,
        compounds=tuple(term for term in _compounds(topic, list(words.values())) if term not in words)[:_MOST_TERMS],
        names=tuple(dict.fromkeys(names))[:_MOST_EXACT],
        identifiers=tuple(dict.fromkeys(identifiers))[:_MOST_EXACT],
        quoted=tuple(dict.fromkeys(phrase.strip() for phrase in quoted if phrase.strip()))[:_MOST_EXACT],
        subject=telling[0] if len(telling) == 1 else "",
        is_quotation=bool(_QUOTED.fullmatch(text)),
        asked_role=role,
        welcome_roles=frozenset(each for each, pattern in _WELCOME_ROLES.items() if pattern.search(text)),
        hints=tuple(hints),
        paths=paths,
        languages=languages,
    )


def telling_words(text: str) -> list[str]:
    """Return the lower-case parts of each word, less filler that stands alone."""
    split = map(parts, WORD.findall(text))
    return [part for word in split for part in word if len(word) > 1 or part not in _FILLER]


def spellings(words: Sequence[str], most: int) -> dict[str, str]:
    """Return the first `most` stems of `words`, each with its first spelling."""
    found: dict[str, str] = {}
    for word in dict.fromkeys(words):
        if len(found) < most:
            found.setdefault(stem(word), word)
    return found


def whole_identifiers(text: str) -> list[str]:
    """Return one term for each word of several parts."""
    return [whole(word) for word in WORD.findall(text) if len(parts(word)) > 1]


def _pasted(paste: Paste, hints: tuple[str, ...]) -> Question:
    said = Counter(word for word in telling_words(paste.body) if len(word) > 1 and not word.isdigit())
    words = spellings([*telling_words(paste.title), *(word for word, _ in said.most_common())], _MOST_PASTED_TERMS)
    identifiers = Counter(whole_identifiers(paste.body))
    counts: Counter[str] = Counter(identifiers)
    for word, count in said.items():
        counts[stem(word)] += count
    compounds = [*_compounds(paste.title, telling_words(paste.title)), *(term for term, _ in identifiers.most_common())]
    return Question(
        text=paste.body[:_EMBEDDED_CHARS],
        words=words,
        counts=counts,
        compounds=tuple(term for term in dict.fromkeys(compounds) if term not in words)[:_MOST_PASTED_TERMS],
        hints=hints,
        paste=paste,
    )


def _compounds(text: str, words: Sequence[str]) -> list[str]:
    run_together = [stem(first + second) for first, second in itertools.pairwise(words)]
    return list(dict.fromkeys([*whole_identifiers(text), *run_together]))


def _without_filters(text: str) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """Return the question, and the paths and languages that its filters name."""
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
