"""Find where a message that someone saw comes from: its format string, or its translation and the uses of its key."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.index.anchors import TOKEN, anchors_in, fixed_runs
from repomap.index.snapshot import Snapshot
from repomap.languages.messages import GAP, Message
from repomap.languages.translations import is_catalogue
from repomap.search.paste import without_noise
from repomap.search.places import CitedLine

CLAUSE_END = re.compile(r"[:\]|] |[\"`“”]| - ")  # a logger's name or a wrapping error may come first

_COMPOUND_VALUE = re.compile(r"(?<!\S)\S*[/\\@]\S*|(?<!\w)'[^']{1,60}'")
_LONGEST_VALUE_CHARS = 300
_MOST_STARTS = 20
_MOST_PREFIXES = 6
_MOST_MESSAGES = 12
_MOST_FOLLOWED = 3  # from a translation to the code
_MOST_SOURCES = 5
_MOST_USES = 5
_MOST_CHECKED = 150
_FULL_WORDS = 10
# A message of so few words must be about all that its clause says, or the text merely has the same words.
_LEAST_SHARE = {1: 1.0, 2: 1.0, 3: 0.6, 4: 0.4}


class MessageSource(NamedTuple):
    """A message that the text holds."""

    places: tuple[CitedLine, ...]  # where it is written, and for a translation where its key is used
    words: int  # that are fixed, rather than filled in
    share: float  # of its lines of the text that it accounts for, with its values
    is_translation: bool
    line: str  # of the text, on which it starts


class _Match(NamedTuple):
    path: str
    message: Message
    spans: tuple[tuple[int, int], ...]  # of its fixed words in the text
    words: int


class _Text:
    """The words of a text in lower case, joined by single spaces."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = [line for line in dict.fromkeys(lines) if TOKEN.search(line)]
        joined = [" ".join(TOKEN.findall(line.lower())) for line in self.lines]
        self.words = f" {' '.join(joined)} "
        self._starts = list(itertools.accumulate((len(line) + 1 for line in joined), initial=0))

    def spans_of(self, runs: Sequence[str]) -> tuple[tuple[int, int], ...]:
        """Return where the runs stand in order, with at most a value between each two; empty if they do not."""
        start = -1
        for _ in range(_MOST_STARTS):
            if (start := self.words.find(runs[0], start + 1)) < 0:
                break
            spans = [(start, start + len(runs[0]) - 1)]
            for run in runs[1:]:
                at = self.words.find(run, spans[-1][1], spans[-1][1] + _LONGEST_VALUE_CHARS + len(run))
                if at < 0 or self.row(at) - self.row(spans[-1][1] - 1) > (len(run.split()) > 2):
                    break
                spans.append((at, at + len(run) - 1))
            else:
                return tuple(spans)
        return ()

    def share_of(self, match: _Match, values: int) -> float:
        """Return the share of the matched lines' words that the message and its `values` account for."""
        lines = self.lines[self.row(match.spans[0][0]) : self.row(match.spans[-1][1] - 1) + 1]
        text = without_noise(" ".join(lines))
        text = _COMPOUND_VALUE.sub("value", text) if values else text
        clauses = CLAUSE_END.split(text)
        clauses += [" ".join(clauses[start:]) for start in range(min(len(clauses), _MOST_PREFIXES))]
        first = self.words[slice(*match.spans[0])].split()[0]
        lengths = [len(words) for clause in clauses if first in (words := TOKEN.findall(clause.lower()))]
        length = min((length for length in lengths if length >= match.words), default=match.words)
        return min(1.0, (match.words + values) / length)

    def row(self, offset: int) -> int:
        """Return the position in `lines` of an offset into `words`."""
        return bisect.bisect_right(self._starts, offset) - 1


def sources_in(snapshot: Snapshot, lines: Sequence[str], fewest_words: int) -> list[MessageSource]:
    """Return the workspace's messages that the lines hold, the longest first, less those inside a longer one."""
    text = _Text(lines)
    by_spans: dict[tuple[tuple[int, int], ...], list[_Match]] = {}
    for path, message in snapshot.messages_anchored(anchors_in(text.words.split())):
        runs = fixed_runs(message.text)
        words = sum(map(len, runs))
        if words >= fewest_words and (spans := text.spans_of([f" {' '.join(run)} " for run in runs])):
            by_spans.setdefault(spans, []).append(_Match(path, message, spans, words))

    sources: list[MessageSource] = []
    taken: set[int] = set()
    for spans, matches in sorted(by_spans.items(), key=lambda entry: (-entry[1][0].words, entry[0])):
        covered = {offset for span in spans for offset in range(*span)}
        words = matches[0].words
        if len(sources) < _MOST_MESSAGES and 2 * len(covered & taken) < len(covered):
            values = max(match.message.text.count(GAP) for match in matches)
            share = text.share_of(matches[0], values)
            is_translation = all(match.message.key for match in matches)
            if share >= _LEAST_SHARE.get(words, 0.0):
                taken |= covered
                line = text.lines[text.row(spans[0][0])]
                places = tuple(_places(snapshot, matches, with_uses=len(sources) < _MOST_FOLLOWED))
                sources.append(MessageSource(places, words, share, is_translation, line))
    return sources


def _places(snapshot: Snapshot, matches: Sequence[_Match], *, with_uses: bool) -> Iterator[CitedLine]:
    written = [match for match in matches if not match.message.key]
    written.sort(key=lambda match: snapshot.files[match.path].role != "code")
    translated = list({match.message.key: match for match in reversed(matches) if match.message.key}.values())[::-1]
    strength = min(matches[0].words, _FULL_WORDS) / _FULL_WORDS / (len(written) or len(translated)) ** 0.5
    for match in written[:_MOST_SOURCES]:
        yield CitedLine(match.path, match.message.line, "writes this message", strength)
    for match in translated[: 0 if written else _MOST_SOURCES]:
        key = match.message.key
        yield CitedLine(match.path, match.message.line, f'translates "{key}"', strength)
        for path, line in _uses(snapshot, key) if with_uses else ():
            yield CitedLine(path, line, f'uses the key "{key}"', strength)


def _uses(snapshot: Snapshot, key: str) -> list[tuple[str, int]]:
    """Return the lines of code that ask for a key. Code may leave out its first steps: a locale, or a namespace."""
    steps = [key] if " " in key else key.split(".")
    for skipped in range(len(steps)):
        ending = ".".join(steps[skipped:])
        before = r"""["'`.:]""" if skipped == 0 or "." in ending else r"""["'`]\.?|(?<!\w):|(?:messages|labels)\."""
        use = re.compile(rf"(?:{before}|@string/|[#$]\{{|\"@){re.escape(ending)}(?![\w-]|\.[a-z_]+[\"'`])")
        uses = []
        for chunk in snapshot.chunks_mentioning(ending, _MOST_CHECKED):
            if chunk.role in ("code", "config") and not is_catalogue(chunk.path):
                lines = enumerate(snapshot.lines(chunk.path)[chunk.start_line - 1 : chunk.end_line], chunk.start_line)
                uses += [(chunk.path, number, line) for number, line in lines if ending in line and use.search(line)]
        if uses:
            quoted = re.compile(rf"""["'`]\.?{re.escape(ending)}["'`]""")
            uses.sort(key=lambda found: not quoted.search(found[2]))
            return list(dict.fromkeys((path, number) for path, number, _ in uses))[:_MOST_USES]
    return []
