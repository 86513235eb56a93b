"""Words as the index stores them. Code and questions pass through the same functions."""

import re
import threading
import unicodedata

import Stemmer

WORD = re.compile(r"\w+")
_LONGEST_WORD = 80
_CACHE_ENTRIES = 200_000
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED = re.compile(f"([{_IDEOGRAPHS}]+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def parts(word: str) -> list[str]:
    """`parseHTTPHeader2` gives parse, http, header, 2. Scripts without spaces give overlapping pairs."""
    if word.isalpha() and word.islower() and word.isascii():
        return [word]
    if word.isascii():
        return [part.lower() for part in _PART.findall(word)]
    found: list[str] = []
    for at, run in enumerate(_UNSPACED.split(word)):
        if at % 2:
            found += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        else:
            plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", run))
            found += [part.casefold() for part in _PART.findall(plain)]
    return found


def stem(word: str) -> str:
    if not word.isascii():  # not English
        return word
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def whole(word: str) -> str:
    """The one term for a whole identifier, the same for `check_password` and `CheckPassword`."""
    return stem("".join(parts(word)))


class _TermsOfWord(dict[str, str]):
    def __missing__(self, word: str) -> str:
        if len(self) > _CACHE_ENTRIES:
            self.clear()
        pieces = parts(word) if len(word) <= _LONGEST_WORD or not word.isascii() else []
        if len(pieces) > 1 and (word.isascii() or not _UNSPACED.search(word)):
            pieces.append("".join(pieces))
        terms = self[word] = " ".join(map(stem, pieces)) + " " if pieces else ""
        return terms


_terms_of_word = _TermsOfWord()


def terms_of(text: str) -> str:
    """The stem of each part of each word, and of each compound as a whole, with a space on both sides of each."""
    return " " + "".join(map(_terms_of_word.__getitem__, WORD.findall(text)))
