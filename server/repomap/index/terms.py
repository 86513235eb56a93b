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
_PUNCTUATION_TO_SPACE = bytes(byte if byte > 127 or WORD.match(chr(byte)) else 32 for byte in range(256))
_ACCENTS = re.compile("[\u0300-\u036f]")
_PART = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\d_A-Z])|\d+")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def words_in(text: str) -> list[str]:
    """Return the words that `WORD` finds. ASCII text is split without the pattern, as in `terms_of`."""
    return text.encode().translate(_PUNCTUATION_TO_SPACE).decode().split() if text.isascii() else WORD.findall(text)


def parts(word: str) -> list[str]:
    """Return a word's parts: parse, http, header, 2 for `parseHTTPHeader2`; overlapping pairs in unspaced scripts."""
    if word.isascii():
        if word.islower() and word.replace("_", "").isalpha():
            return word.replace("_", " ").split()
        return " ".join(_PART.findall(word)).lower().split()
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
    """Return the one term for a whole identifier, the same for `check_password` and `CheckPassword`."""
    return stem("".join(parts(word)))


def fold(name: str) -> str:
    """Return one spelling for `check_password`, `checkPassword` and `CHECK_PASSWORD`."""
    return name.replace("_", "").lower()


def _terms_of_word(word: str) -> str:
    is_ascii = word.isascii()
    pieces = parts(word) if len(word) <= _LONGEST_WORD or not is_ascii else []
    if len(pieces) > 1 and (is_ascii or not _UNSPACED.search(word)):
        pieces.append("".join(pieces))
    if not is_ascii:
        return " ".join([*map(stem, pieces), ""])
    with _stemmer_lock:
        return " ".join([*_stemmer.stemWords(pieces), ""])


class _TermsOfRun(dict[bytes, str]):
    def __missing__(self, run: bytes) -> str:
        if len(self) > _CACHE_ENTRIES:
            self.clear()
        text = run.decode(errors="replace")
        is_word = text.isascii() or text.isalnum()
        terms = self[run] = _terms_of_word(text) if is_word else "".join(map(_terms_of_word, WORD.findall(text)))
        return terms


_terms_of_run = _TermsOfRun()


def terms_of(text: str) -> str:
    """Return the stem of each part of each word, and of each whole compound, with spaces around each."""
    runs = text.encode(errors="replace").translate(_PUNCTUATION_TO_SPACE).split()  # much faster than WORD.findall
    return " " + "".join(map(_terms_of_run.__getitem__, runs))
