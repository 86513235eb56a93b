"""Read a pasted report, trace or log: its frames, its title, and the lines that are about the problem."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repomap.languages.traces import Frame, read_frames
from repomap.search.unwrapping import FRAME_SIGN, unwrapped

_LONGEST_LINE = 2_000  # longer ones are cut up, which bounds the time that any pattern takes
_LONGEST_QUESTION_WORDS = 40
_LONGEST_WRAPPED_QUESTION_WORDS = 12
_LONGEST_SETTING_WORDS = 8
_TITLE_WORDS = 40
_FEWEST_PROSE_WORDS = 10
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]|(?:\\{1,8}(?:u001[bB]|x1[bB]|033|e)|\^\[|#033|ESC|[␛\ufffd])\[[\d;]*[mK]")
_PLAIN_MARKS = str.maketrans(
    "“”„«»‘’‚\xa0\u202f", '"""""\'\'\'  ', "\u200b\ufeff"
)  # as before a chat or a mail changed them
_PIECE = re.compile(rf".{{1,{_LONGEST_LINE}}}(?=\s|$)|.{{{_LONGEST_LINE}}}")  # it ends between words if it can
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TIME = r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d[\d:.,]*(?:Z|[+-]\d\d:?\d\d)?|\b\d\d?:\d\d:\d\d[\d.,]*"
_LEVEL = r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|CRITICAL|FATAL|SEVERE)\b"
_ERROR = r"(?:Uncaught |PHP )?(?:[\w.\\:]*(?:Error|Exception|Warning)|(?i:error|warning|fatal|panic)(?:\[\w+\])?): "
_MACHINE_LINE = re.compile(rf"{_TIME}|^\W*{_LEVEL}|\[{_LEVEL}\]|\blevel\"?[=:]|\bmsg=|^\s*(?:E +)?{_ERROR}")
_MARGIN = re.compile(rf"^(?:[\w.-]+ +\| )?\[?(?:{_TIME})\]? ?|^[a-z][\w.-]* +\| |^│ |(?<! ) +│$")
_JOINED_FRAME = re.compile(r" (?=File \"|at [\w$.<>]+ ?\()")
_NOISE = re.compile(
    rf"{_TIME}|{_LEVEL}|!\[[^\]\n]*\]\([^)\n]*\)|</?(?:details|summary|img|br|p|pre|b)\b[^<>\n]*>"
    r"|\b\w+://\S*[/#]|\b\w+://\S*|^\s*```\w*"  # of an address, only the last part can name something
    r"|\bv?\d+(?:\.\d+)+[\w.+-]*|\b(?=[a-f-]*\d)(?:0x)?[0-9a-f][0-9a-f-]{5,}\b|\b\d+\b"
    r"|\b(?:level|msg|time|ts|caller|logger|pid|(?:request|trace|span)_?[iI]d)\"?[=:]"
)
_FURNITURE = re.compile(
    r"[-*] \[[ xX]?\] .*|_No response_|Description|\(last modified by .*\)|Traceback \(most recent call.*"
    r"|.* Traceback \(most recent call last\)|During handling of the above .*|The above exception was .*"
    r"|goroutine \d+ \[.*|[Ss]tack (?:back)?trace(?:back)?:|note: run with .*|exit status \d+|\.\.\. \d+ more"
    r"|(?:platform|rootdir:|plugins:|cachedir:) .*|={3,} .* ={3,}"
)
_HEADING = re.compile(r"#{1,6} +(.{1,120})|\*\*([^*]{1,120})\*\*:?|([\w ]{1,40}):")
_TEMPLATE_HEADING = re.compile(
    r".*\?|.*\b(?:descri|summary|reproduc|steps|expect|actual|behaviou?r|context|screenshot|bug|problem|issue|logs?\b)\w*.{0,30}",
    re.IGNORECASE,
)
_SET_UP_HEADING = re.compile(
    r"\b(?:versions?|environment|system|platform|os|browsers?|devices?|desktop|smartphone|check ?list|prerequisites"
    r"|install\w*|deploy\w*|(?:are|do|did|have) you)\b",
    re.IGNORECASE,
)
_VERSION_LINE = re.compile(
    r"[-*\s]*[\w .()/*-]{1,40}?[:= ]+[*`]*(?:v?\d+\.\d[\w.+-]*(?: .{0,60})?|None)[*`]*"
    r"|[-*\s]*(?i:os|operating system|browser|platform|device|[\w. ]{0,30}version)\**:.{0,80}"
)
_QUOTATION = re.compile(r"""(?:^| )[`"'“„«]\w""")
_FUNCTION_WORD = re.compile(
    r"\b(?:the|an?|is|are|was|it|I|we|my|this|that|but|when|if|should|would|with|to|of|and|be|have|there)\b"
)


@dataclass(frozen=True)
class Paste:
    lines: tuple[str, ...]  # as pasted, less wrapping, colours and comments
    frames: tuple[Frame, ...]
    title: str  # the first line that says something
    body: str  # the title too, less frames, boilerplate, versions, IDs and times
    is_prose: bool  # a person describes a problem at length
    output: tuple[str, ...]  # the lines that hold what a program printed, rather than code or a description


def read_paste(text: str) -> Paste | None:
    """Return the parts of a pasted text, or None if `text` is a short question."""
    plain = _COLOUR.sub("", unwrapped(_COLOUR.sub("", text)))
    lines = _COMMENT.sub(_unless_of_a_template, plain).lstrip("\r\n").splitlines()
    lines = [part for line in lines for part in _unjoined(line, is_alone=len(lines) == 1)]
    if len(lines) > 1 and all(line.startswith(">") for line in lines):  # quoted in a mail
        lines = [line[2:] for line in lines]
    lines = [piece for line in lines for piece in _PIECE.findall(line) or [line]]
    frames = read_frames([_MARGIN.sub("", line.translate(_PLAIN_MARKS)) for line in lines])
    most = _LONGEST_WRAPPED_QUESTION_WORDS if "\n" in text.strip() else _LONGEST_QUESTION_WORDS
    is_long = len(text) > _LONGEST_LINE or len(text.split(maxsplit=most)) > most
    if not (frames or is_long or any(map(_MACHINE_LINE.search, lines))):
        return None
    told = {row for frame in frames for row in frame.rows}
    kept = list(_about_the_problem([_without_frame(line) if row in told else line for row, line in enumerate(lines)]))
    said = [cleaned for line in kept if (cleaned := without_noise(line).strip())]
    title = next((line for line in said if any(map(str.isalpha, line))), "")
    by_hand = list(_written_by_hand(kept))
    has_title = len(kept) > 1 and kept[:1] == by_hand[:1] == lines[:1] and len(title.split()) > 1
    quoting = [line for line in by_hand if _QUOTATION.search(line)]
    untold = [line for row, line in enumerate(lines) if row not in told or _without_frame(line)]
    output = [*filter(_MACHINE_LINE.search, lines), *([lines[0], *quoting] if has_title else untold)]
    return Paste(
        lines=tuple(lines),
        frames=tuple(frames),
        title=" ".join(title.split()[:_TITLE_WORDS]),
        body="\n".join(said),
        is_prose=sum(len(_FUNCTION_WORD.findall(line)) for line in by_hand) >= _FEWEST_PROSE_WORDS,
        output=tuple(dict.fromkeys(output)),
    )


def without_noise(line: str) -> str:
    """Return a line less its times, log levels, addresses, versions, IDs and numbers."""
    return _NOISE.sub(" ", line)


def _unless_of_a_template(comment: re.Match[str]) -> str:
    """Return "" for a comment, but keep what only follows a stray `<!--`, as in a logged page that was cut off."""
    return "" if comment[0].endswith("-->") and not FRAME_SIGN.search(comment[0]) else comment[0]


def _unjoined(line: str, *, is_alone: bool) -> list[str]:
    """Return the lines of a trace that a log, or a box that takes one line, has joined."""
    first, *frames = _JOINED_FRAME.split(line)
    return [first, *(f"  {frame}" for frame in frames)] if is_alone or len(frames) > 1 else [line]


def _without_frame(line: str) -> str:
    """Return the message that follows a place, as a compiler prints it, indented so that it does not count as prose."""
    message = re.search(r"\d[)\]]?:(?!in )\s(?!in )(.{12,})", line)
    return f" {message[1]}" if message else ""


def _about_the_problem(lines: Sequence[str]) -> Iterator[str]:
    """Yield the lines that no template or runtime wrote, and that do not describe the reporter's machine."""
    is_set_up, is_fenced, has_title = False, False, False
    for line in dict.fromkeys(lines) if len(lines) > 1000 else lines:
        plain = line.strip()
        is_fenced ^= plain.startswith("```")
        heading = None if is_fenced else _HEADING.fullmatch(plain)
        if heading:
            name = next(filter(None, heading.groups()))
            is_set_up = bool(_SET_UP_HEADING.search(name)) and (has_title or plain[0] != "#" or len(name.split()) < 4)
            if has_title or is_set_up or _TEMPLATE_HEADING.fullmatch(name):
                continue
        is_setting = is_set_up and len(plain.split()) <= _LONGEST_SETTING_WORDS and not _MACHINE_LINE.search(line)
        is_version = has_title and len(plain) < 200 and _VERSION_LINE.fullmatch(plain)
        if plain.startswith("```") or (plain and not (is_setting or is_version or _FURNITURE.fullmatch(plain))):
            has_title = True
            yield line


def _written_by_hand(lines: Sequence[str]) -> Iterator[str]:
    is_fenced = False
    for line in lines:
        is_fenced ^= line.lstrip().startswith("```")
        if not (is_fenced or line[0].isspace() or line.startswith(("E ", ">")) or _MACHINE_LINE.search(line)):
            yield line
