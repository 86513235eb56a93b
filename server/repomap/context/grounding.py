"""Check a model's answer while it streams: only places among the excerpts may be cited."""

import re
from collections.abc import Sequence

from repomap.context.excerpts import Excerpt
from repomap.context.results import Citation
from repomap.context.wording import one_line
from repomap.languages import detect

_MOST_CITATIONS = 4
_RANGE = r"(?P<first>\d{1,9})(?: ?(?:[-–]|to) ?L?(?P<last>\d{1,9})|:\d+)?"
_REFERENCE = re.compile(
    r"(?P<space>[ \t]*)(?:"
    r"(?:[Ee]xcerpts? )?\[(?:[Ee]xcerpts? )?(?P<numbers>\d{1,9}(?:, ?\d{1,9})*)\](?<!\w\[\d\])"
    r"|[Ee]xcerpt (?P<number>\d{1,9})\b"
    r"|(?<![\w./@-])`?(?P<path>PATHS|[\w./@-]*\w\.[A-Za-z]\w{0,7}\b)"
    rf"(?:`?(?::L?|#L|,? (?P<open>\()?(?:at |on )?lines? ){_RANGE}(?(open)\)?))?`?)"
)
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*(?:\)|$)")
_ACTIVE_MARKUP = re.compile(r"!(?=\[)|<(?=/?(?:a|img|script|iframe|style|link|svg|video|audio|object|embed)\b)", re.I)
_THINKING = re.compile(r"\s*<think>.*?(?:</think>\s*|$)", re.DOTALL)
_ECHO = re.compile(r"</?excerpt>|^Question:", re.MULTILINE)
# A word that may still grow, an open bracket, and a file's name that a line number may follow.
_UNFINISHED = re.compile(
    r"\s*(?:(?:\S*[Ee]xcerpts? )?\S*\[[^\]\n]{0,200}(?:\]\S*)?|\S*[Ee]xcerpts? \S*"
    r"|\S*\w\.[A-Za-z]\S* (?:\(?(?:at |on )?(?:lines? )?(?:\d+ )?(?:(?:[-–]|to) )?)\S*|\S*)\Z"
)


class Grounding:
    """Turns `[2]` into the place that it stands for, and drops places that the model was not shown."""

    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self.citations: list[Citation] = []
        self.dropped = 0
        self.text = ""
        self.is_over = False  # the model has begun to repeat its prompt
        self._just_cited = ""
        self._excerpts = excerpts
        self._shown = "\n".join(line for excerpt in excerpts for line in excerpt.lines)
        self._received = ""
        self._done = 0
        self._paths = sorted({excerpt.hit.path for excerpt in excerpts}, key=len, reverse=True)
        self._reference = re.compile(
            _REFERENCE.pattern.replace("PATHS", "|".join(rf"{re.escape(path)}(?![\w/])" for path in self._paths))
        )

    def feed(self, piece: str) -> str:
        """Return the text that can be shown now."""
        self._received += "\n".join(map(one_line, piece.replace("\r", "").split("\n")))
        start = self._start()
        if echo := _ECHO.search(self._received, start):
            self._received, self.is_over = self._received[: echo.start()], True
        unfinished = _UNFINISHED.search(self._received, start)
        end = unfinished.start() if unfinished else start
        for path in self._paths:  # one that holds spaces is several words
            at = self._received.find(path.partition(" ")[0], start, end) if " " in path else -1
            if at >= 0 and end < at + len(path) and path.startswith(self._received[at:end]):
                end = len(self._received[:at].rstrip("` "))
        return self._release(start, end)

    def finish(self) -> str:
        return self._release(self._start(), len(self._received.rstrip()))

    def _start(self) -> int:
        thinking = _THINKING.match(self._received)
        return max(self._done, thinking.end() if thinking else 0)

    def _release(self, start: int, end: int) -> str:
        self._done = max(start, end)
        # An editor renders the answer, and would fetch an image that an excerpt talked the model into.
        text = self._received[start:end]
        while (plain := _ACTIVE_MARKUP.sub("", _LINK_TARGET.sub("", text))) != text:
            text = plain
        shown, at = "", 0
        for match in self._reference.finditer(text):
            shown += self._plain(text[at : match.start()]) + self._checked(match)
            at = match.end()
        text = (shown + self._plain(text[at:])).replace("](", "] (").replace("]:", "] :")
        text = text if self.text else text.lstrip()
        self.text += text
        return text

    def _plain(self, text: str) -> str:
        if text.strip(" "):
            self._just_cited = ""
        return text

    def _checked(self, match: re.Match[str]) -> str:
        if numbers := match["numbers"] or match["number"]:
            wanted = [self._excerpts[int(n) - 1 : int(n)] if int(n) else () for n in numbers.split(",")]
            places = [self._cite(found[0] if found else None) for found in wanted]
        else:
            path = match["path"].removeprefix("./")
            named = [excerpt for excerpt in self._excerpts if f"/{excerpt.hit.path}".endswith(f"/{path}")]
            if match["first"]:
                first, last = int(match["first"]), int(match["last"] or match["first"])
                named = [excerpt for excerpt in named if excerpt.start_line <= first <= last <= excerpt.end_line]
            elif not named and (path in self._shown or not _is_file_name(path)):
                return self._plain(match[0])
            places = [self._cite(named[0] if named else None)]
        cited = ", ".join(filter(None, places))
        if cited in ("", self._just_cited):  # as in "[1] auth.py"
            return ""
        self._just_cited = cited
        return match["space"] + cited

    def _cite(self, excerpt: Excerpt | None) -> str:
        citation = excerpt and Citation(excerpt.hit.path, excerpt.start_line, excerpt.end_line, excerpt.hit.location)
        if citation and citation not in self.citations and len(self.citations) < _MOST_CITATIONS:
            self.citations.append(citation)
        if not citation or citation not in self.citations:
            self.dropped += 1
            return ""
        return f"`{one_line(citation.path).replace('`', '')}:{citation.start_line}-{citation.end_line}`"


def _is_file_name(word: str) -> bool:
    """Return whether a word names a file, as `user.save` and "e.g." do not."""
    return "/" in word or (detect(word, "") is not None and word.lower() not in ("node.js", "vue.js", "next.js"))
