"""Read the places out of stack traces, the output of compilers and test runners, and links to a code host.

Any path with a line number is a frame. The formats differ in where they put the function and the quoted source, and in
which end of the stack comes first.
"""

import re
import urllib.parse
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_LONGEST_LINE = 2_000
_NEARBY_LINES = 8
_LISTING_LINES = 30
_PATH = r"(?<![\w.~@%+/\\$\]-])(?P<path>(?:[A-Za-z]:(?=[/\\]))?(?:[\w.~@%+/\\$-]|\[[\w.\[\]]+\]|\([\w.-]+\)/)++)"
_LINE = r"(?P<line>\d{1,7})(?!\d)"
_PLACE = re.compile(
    _PATH + r"(?:\?[\w=&.-]*?)?"
    r"(?::\[?|: ?\(|\(|\#L|\#lines-|[?&]line=|[\"']?[:,]? ?(?:on )?(?i:line|zeile|ligne|línea) )" + _LINE
)
_FILE_NAME = re.compile(r".*\.(?!(?:com|org|net|io|dev|local|internal)$)[A-Za-z][\w+]{0,9}|\.?/.*[A-Za-z]|.*\wfile")
_OUTERMOST_FIRST = [
    re.compile(r'File "(?P<path>[^"]+)", line ' + _LINE + r"(?:,? in (?P<function>\S+))?"),
    re.compile(r"^File (?P<path>\S+):" + _LINE + r"(?:, in (?P<function>[\w.<>]+))?"),  # IPython
    re.compile(r"^(?P<path>\S+\.py) in (?P<function>[\w<>]+)\("),  # its older form
    re.compile(r"^(?P<path>\S+\.py):" + _LINE + r" in (?P<function>\S+)$"),  # rich
    re.compile(r"^(?P<path>\S+\.py):" + _LINE + r":(?: in (?P<function>\S+)| \w*(?:Error|Exception)| Failed| ?)$"),
]
_JVM = re.compile(
    r"(?:^|\bat )\s*(?:[\w.@-]*/)*(?P<function>[\w$]+(?:\.[\w$<> -]+)+)"
    r"\((?:(?P<file>[\w$-]+\.\w+)(?::" + _LINE + r")?|Unknown Source|Native Method)\)"
)
_DOTNET = re.compile(
    r"^\s*(?:at|bei|à|en|em|в|在) (?P<function>[\w`]+(?:[.+]{1,2}[\w`<>|$]+)+)"
    r"(?:\[[\w,]*\])?\([^()]*\)(?:\+MoveNext\(\))?"
    r"(?: \S+ (?P<path>.+):\w+ " + _LINE + r")?(?:\.?\s*$|[\"'])"
)
_DART = [
    re.compile(r"#\d+ +(?:new )?(?P<function>[^()]+) \((?P<path>[^\s()]+\.dart):" + _LINE),
    re.compile(r"^\s*(?P<path>\S+\.dart) " + _LINE + r"(?::\d+)? +(?:new )?(?P<function>\S.*)"),  # in tests
]
_FILE_LINK = re.compile(r"https?:(?P<path>//\S+/blob/[^\s#?:]+)")
_NOT_SOURCE = re.compile(r"File |[\w.]+(?::|$)|\S+\.py\b|E |\W")  # for a trace that has lost its indentation
_WITHOUT_FILE = re.compile(
    r"\s*(?:\d+: +(?:0x\w+ - )?(\S+::\S+?)(?:::h[0-9a-f]{16})?|#\d+ +0x\w+ in ([\w:]+) \(.*\))\s*"
)
_CALLED = re.compile(r"#\d+ .*\.php\(\d+\): ([\w\\]+(?:(?:->|::)\w+)?)\(")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>")
_TEST_ID = re.compile(_PATH + r"(?<=\.py)::(?P<function>[\w:]+)")
_FUNCTION_BEFORE = re.compile(
    r"(?:\bat (?:async |new )?|\bin |❯ |0x[0-9A-Fa-f]+: |^\s*#\d+ +(?!0x))(?P<function>[\w$.:<>~#]+)"
    r"(?: \[as \w+\])?(?: ?\(.*\)(?: const)?)?(?: \+ \d+)?(?: at | \(| )(?:[\w-]+:/*)?$"
    r"|^\s*(?:async\*)?(?P<in_browser>[\w$.<>/]+)@(?:[\w-]+:/*)?$"
)
_FUNCTION_AFTER = re.compile(
    r":in [`'](?:(?:block|rescue|ensure)(?: \(\d+ levels\))? in )*([^']+)'"
    r"|: in (?:function|method|field|upvalue|local) '([^']+)'|: (?:anonymous fn/\d+ in )?([A-Z][\w.]*\.[\w?!]+)/\d+"
)
_FUNCTION_ABOVE = re.compile(r"\s*\d+: +(?:0x\w+ - )?(\S.*?)(?:::h[0-9a-f]{16})?|(\S+)\([^()]*\)|created by (\S+).*")
_PORT = re.compile(r"(?<=://)([\w.-]+):\d+")
_GENERATED_NAME = re.compile(r"<(\w+)>[a-z]__|lambda\$(\w+)\$")
_ANONYMOUS = re.compile(r"<(?!init)[\w ()]*>|\{\{closure\}\}|\[\.\.\.\]|\.func\d+(?:\.\d+)*|\$+(?:anonfun|\d+)|`\d+")
_NAME = re.compile(r"[^\W\d]\w*[?!]?")
_GUTTER = re.compile(r"\s*(?P<arrow>-+>|>|❱)?\s*(?P<line>\d{1,7})(?: ?[|│]|\s)(?P<source>.*\w.*)")
_DEEPER_CAUSE = re.compile(r"\s*Caused by: ")
_EARLIER_CAUSE = re.compile(r"The above exception was the direct cause")
_WARNING = re.compile(r"\d\)?: \w*[Ww]arning(?: \w+|\[\w+\])?: ")
_INNERMOST_FIRST = "most recent call first"
_LIBRARY = re.compile(
    r".*(?:(?:site|dist)-packages|node_modules|/gems|/registry/src/[^/]+|/pkg/mod|vendor|/deps|/lib/python[\d.]*"
    r"|/rustc/\w+|/go/src(?!/\w+\.\w+/)|/usr/include|dart-sdk/lib|\.pub-cache/\w+/[^/]+"
    r"|/lib/ruby|/Python\d+/[Ll]ib)/"
)


class Frame(NamedTuple):
    path: str  # as the text gives it, with forward slashes; "" if it names only the function
    line: int  # 0 if unknown
    function: tuple[str, ...]  # its owners and its own name
    source: str  # the line of code that the text quotes
    rows: tuple[int, ...]  # the lines of the text that tell of it, from 0
    package: str = ""  # that the file must declare

    @property
    def in_library(self) -> str:
        """The rest of the path if it leads into a folder of installed packages; else ""."""
        installed = _LIBRARY.match(self.path)
        return self.path[installed.end() :] if installed else ""


def read_frames(lines: Sequence[str]) -> list[Frame]:
    """Return the frames in a text, innermost first: a cause before the error that wraps it, and warnings last."""
    stacks: list[list[Frame]] = [[]]
    stack, is_reversible = stacks[0], True
    for row, line in enumerate(lines):
        if _DEEPER_CAUSE.match(line):
            stacks.insert(0, stack := [])
        elif _EARLIER_CAUSE.match(line):
            stacks.append(stack := [])
        is_reversible = is_reversible and _INNERMOST_FIRST not in line
        if frame := _outermost_first(lines, row):
            stack.insert(0 if is_reversible else len(stack), frame)
        else:
            stack += _innermost_first(lines, row)
    frames = [frame for stack in stacks for frame in stack]
    warnings = {row for row, line in enumerate(lines) if _WARNING.search(line)}
    frames.sort(key=lambda frame: frame.rows[0] in warnings)
    # An error's first line often repeats the place of the innermost frame, without its function.
    named = {_place(frame): frame.function for frame in frames if frame.function}
    return [frame._replace(function=frame.function or named.get(_place(frame), ())) for frame in frames]


def _place(frame: Frame) -> tuple[str, int]:
    return frame.path.rpartition("/")[2], frame.line


def _outermost_first(lines: Sequence[str], row: int) -> Frame | None:
    line = lines[row][:_LONGEST_LINE].strip()
    match = next(filter(None, (pattern.search(line) for pattern in _OUTERMOST_FIRST)), None)
    if match is None:
        return None
    number = int(match.groupdict().get("line") or 0)
    if not match["function"] and not line.startswith("File"):  # pytest marks the line in a listing above
        above = reversed(lines[max(0, row - _LISTING_LINES) : row])
        source = next((each[1:].strip() for each in above if each.startswith("> ")), "")
        return Frame(_plain(match["path"]), number, (), source, (row,))
    frame = _with_gutter(lines, Frame(_plain(match["path"]), number, _names(match["function"]), "", (row,)))
    below = lines[row + 1] if row + 1 < len(lines) else ""
    is_source = _indent(below) > _indent(lines[row]) or not (_indent(lines[row]) or _NOT_SOURCE.match(below))
    if not frame.source and match["function"] and is_source and below.strip():
        return frame._replace(source=below.strip(), rows=(row, row + 1))
    return frame


def _innermost_first(lines: Sequence[str], row: int) -> Iterator[Frame]:
    line = _PORT.sub(r"\1", lines[row][:_LONGEST_LINE])
    if match := _JVM.search(line):
        package = [name for name in match["function"].split(".")[:-2] if name.islower()]
        path = "/".join([*package, match["file"]]) if match["file"] else ""
        yield Frame(path, int(match["line"] or 0), _names(match["function"]), "", (row,), ".".join(package))
    elif match := _DOTNET.match(line):
        yield Frame(_plain(match["path"] or ""), int(match["line"] or 0), _names(match["function"]), "", (row,))
    elif ".dart" in line and (match := _DART[0].search(line) or _DART[1].match(line)):
        yield Frame(_of_dart_uri(match["path"]), int(match["line"]), _names(match["function"]), "", (row,))
    elif match := _TEST_ID.search(line):
        yield Frame(_plain(match["path"]), 0, _names(match["function"]), "", (row,))
    elif match := _FILE_LINK.fullmatch(line.strip()):
        yield Frame(_plain(match["path"]), 1, (), "", (row,))
    elif places := list(filter(_is_file, _PLACE.finditer(line))):
        yield from (_with_gutter(lines, _frame_at(lines, row, place)) for place in places)
    elif (match := _WITHOUT_FILE.fullmatch(line)) and not "".join(lines[row + 1 : row + 2]).lstrip().startswith("at "):
        yield Frame("", 0, _names(match[1] or match[2]), "", (row,))


def _of_dart_uri(uri: str) -> str:
    """Return the path that a URI stands for: `package:shop/cart.dart` lies in the package's `lib`."""
    if uri.startswith("package:"):
        return uri.removeprefix("package:").replace("/", "/lib/", 1)
    return _plain(re.sub(r"^dart:", "dart-sdk/lib/", uri).removeprefix("file:"))


def _is_file(place: re.Match[str]) -> bool:
    """Return whether a path and a number are a file and a line, rather than a host and a port or a call."""
    path = _plain(place["path"])
    is_call = place.string[place.end("path")] == "(" and not re.match(r"(,\d+)*\) ?:", place.string[place.end() :])
    return bool(_FILE_NAME.fullmatch(path)) and not is_call and not re.fullmatch(r"//[^/]*", path)


def _frame_at(lines: Sequence[str], row: int, place: re.Match[str]) -> Frame:
    before, after = place.string[: place.start()], place.string[place.end() :]
    path, rows = _plain(place["path"]), [row]
    if "@" in path and not before.strip() and after.startswith(":"):  # a browser's `function@file`, without a scheme
        before, path = path.partition("@")[0] + "@", path.partition("@")[2]
    named = _FUNCTION_BEFORE.search(_TYPE_ARGUMENTS.sub("", before)[-300:]) or _FUNCTION_AFTER.match(after)
    if path.endswith(".php"):  # each line names the function that it calls, so the next one names this one's
        named = next(filter(None, map(_CALLED.match, lines[row + 1 : row + 3])), None)
    if named is None and row and before != before.lstrip() and before.strip() in ("", "at"):
        named = _FUNCTION_ABOVE.fullmatch(lines[row - 1][:_LONGEST_LINE].rstrip())
        rows += [row - 1] * bool(named)
    function = next(filter(None, named.groups()), "") if named else ""
    return Frame(path, int(place["line"]), _names(function), "", tuple(rows))


def _with_gutter(lines: Sequence[str], frame: Frame) -> Frame:
    """Return the frame with its source, if the numbered lines near it include its own."""
    row = frame.rows[0]
    below = range(row + 1, min(len(lines), row + _NEARBY_LINES))
    above = range(row - 1, max(-1, row - _NEARBY_LINES), -1)
    for other in (*below, *above) if frame.line else below:
        gutter = _GUTTER.fullmatch(lines[other][:_LONGEST_LINE].rstrip())
        if gutter and (int(gutter["line"]) == frame.line or (gutter["arrow"] and not frame.line)):
            return frame._replace(line=int(gutter["line"]), source=gutter["source"].strip(), rows=(*frame.rows, other))
    return frame


def _names(function: str | None) -> tuple[str, ...]:
    """Return the names in a function as a runtime prints it; a closure counts as the function around it."""
    written = _GENERATED_NAME.split(function or "")
    if len(written) > 1:
        return (*_NAME.findall(written[0].partition("<>")[0]), written[1] or written[2])
    plain = _ANONYMOUS.sub("", written[0]).replace("..ctor", ".<init>")
    plain = re.sub(r"\.[gs]et_(?=[A-Z])", ".", plain)  # a property
    names = _NAME.findall(re.sub(r" as [\w:]+", "", plain).removesuffix(".<init>"))
    return tuple(names)


def _plain(path: str) -> str:
    return urllib.parse.unquote(re.sub(r"\\+", "/", path))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
