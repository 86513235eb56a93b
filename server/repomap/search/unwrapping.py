"""Take a trace out of the JSON, CSV, HTML or escaped string in which it was pasted."""

import csv
import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser

from repomap.base.limits import MAX_QUESTION_CHARS

# Wrapping is undone only around something that resembles a frame, since a report may quote code in any of these forms.
FRAME_SIGN = re.compile(r"\.[A-Za-z]\w{0,9}[:(]\d|\bline\s\d|\bat [\w$<>`]+\.[\w.$<>`]{1,200}\(")

_MOST_LAYERS = 8
_JSON_START = re.compile(r'\{\s*"|\[\s*["{]')
_JSON = json.JSONDecoder(strict=False)
_FILE_KEYS = ("abs_path", "filename", "fileName", "file")
_LINE_KEYS = ("lineno", "lineNo", "line", "lineNumber", "line_number")
_FUNCTION_KEYS = ("function", "functionName", "func", "method", "methodName", "name")
_QUOTED_CELL = r'"(?:[^"]|"")*+"'
_CSV_ROW = re.compile(
    rf'^(?:[^"\n]*+(?<=([,;\t])))?{_QUOTED_CELL}(?:([,;\t])[^"\n]*+(?:(?<=[,;\t]){_QUOTED_CELL})?)*+\r?$', re.MULTILINE
)
_BLOCK_TAGS = frozenset("br div p pre li ol ul table tbody tr h1 h2 h3 h4 body html".split())  # noqa: SIM905
_TAG = rf"/?(?:{'|'.join(_BLOCK_TAGS)}|a|b|i|u|em|strong|span|font|code|cite|td|th|wbr)(?:\s[^<>]*)?/?>"
_MARKUP = re.compile(rf"<{_TAG}|&#?\w+;")
_NO_TAG = re.compile(rf"<(?!{_TAG})")  # as in `<module>` and `List<T>`
_IS_ESCAPED = re.compile(r"\\n(?![\w.-])|[\s'\")]\\n|\d(?:\\r)?\\n|\\\"")  # unlike the `\n` in `src\new`
_ESCAPES = re.compile(r"""(\b[A-Za-z]:\\(?!\\)[^\s"':]*)|((?:\\["\\/nrt]|\\u[0-9a-fA-F]{4})+)|\\(')""")
_SYSLOG_ESCAPE = re.compile(r"#(01[125])")

_Cell = tuple[str, object]  # a key of a JSON record, with a value that is no container


def unwrapped(text: str) -> str:
    """Return the text with its layers of wrapping undone. One that has none stays as it is."""
    for _ in range(_MOST_LAYERS):
        peeled = (peel(text) for peel in (_from_json, _from_csv, _from_html, _from_escapes))
        if (inner := next((each for each in peeled if each != text), None)) is None:
            break
        text = inner
    return text.encode(errors="replace").decode()  # an escape may stand for half a surrogate pair


def _from_json(text: str) -> str:
    """Write out the texts of all records key by key, so that a trace with a record for each line is whole again."""
    records = list(_json_records(text))
    columns: dict[str, list[str]] = {}
    for key, value in (cell for _, _, cells in records for cell in cells):
        if isinstance(value, str):
            columns.setdefault(key, []).append(value.removesuffix("\n"))
    joined = {key: "\n".join(lines) for key, lines in columns.items()}
    texts = {key: each for key, each in joined.items() if key.endswith("[]") or " " in each or "\t" in each}
    if not any(map(FRAME_SIGN.search, texts.values())) and not any("\\" in text[a:b] for a, b, _ in records):
        return text
    pending, pieces, position = sorted(texts.values(), key=lambda each: -len(FRAME_SIGN.findall(each))), [], 0
    for start, end, cells in records:
        if any(key in texts for key, _ in cells):
            rest = ", ".join(f'"{key.rpartition(".")[2]}":"{value}"' for key, value in cells if key not in texts)
            pieces += [text[position:start], "\n".join(["", *pending, rest])]
            pending, position = [], end
    return "".join([*pieces, text[position:]])


def _json_records(text: str) -> Iterator[tuple[int, int, list[_Cell]]]:
    """Yield the start, the end and the cells of each JSON object or array in a text."""
    position = 0
    while found := _JSON_START.search(text, position):
        start = found.start()
        try:
            value, length = _JSON.raw_decode(text[start:])  # an error counts the lines before it, so none may be there
            yield start, start + length, list(_cells(value, ""))
        except json.JSONDecodeError as error:
            length = max(error.pos, 1)
        except (ValueError, RecursionError):  # a number or a nesting that no log has
            return
        position = start + length


def _cells(value: object, key: str) -> Iterator[_Cell]:
    if isinstance(value, list):
        for item in value:
            yield from _cells(item, f"{key}[]")
    elif not isinstance(value, dict):
        yield key, value
    elif key.endswith("[]") and (frame := _frame_line(value)):
        yield key, frame
        yield from _cells({name: each for name, each in value.items() if name not in _FILE_KEYS}, f"{key}.")
    else:
        for name, item in value.items():
            yield from _cells(item, f"{key}.{name}")


def _frame_line(fields: dict[str, object]) -> str:
    """Return a frame that is given as an object, as a runtime prints it. With `lineno`, the order is Python's."""
    file, line, function = (
        next(filter(None, map(fields.get, keys)), "") for keys in (_FILE_KEYS, _LINE_KEYS, _FUNCTION_KEYS)
    )
    if not file or not str(line).isdigit():
        return ""
    return f'  File "{file}", line {line}, in {function}' if "lineno" in fields else f"  at {function} ({file}:{line})"


def _from_csv(text: str) -> str:
    def cells(row: re.Match[str]) -> str:
        if not FRAME_SIGN.search(row[0]) or not ('""' in row[0] or "\n" in row[0]):
            return row[0]
        rows = csv.reader(row[0].splitlines(keepends=True), delimiter=row[1] or row[2] or ",")
        return "\n".join(cell for each in rows for cell in each)

    csv.field_size_limit(max(csv.field_size_limit(), MAX_QUESTION_CHARS))
    return _CSV_ROW.sub(cells, text)


class _PlainText(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self.feed(_NO_TAG.sub("&lt;", markup))
        self.close()
        self.text = re.sub("\n+", "\n", "".join(self._pieces)).strip("\n").replace("\xa0", " ")

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._pieces.append("\n" if tag in _BLOCK_TAGS else " " if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        self._pieces.append(data)


def _from_html(text: str) -> str:
    lines = text.split("\n")
    plain = {line: _PlainText(line).text for line in set(lines) if _MARKUP.search(line)}
    return "\n".join(plain.get(line, line) for line in lines) if any(map(FRAME_SIGN.search, plain.values())) else text


def _from_escapes(text: str) -> str:
    """Undo the escapes of a string that is no part of a whole record: in logfmt, in syslog, in a `repr`, or cut off."""

    def character(match: re.Match[str]) -> str:
        windows_path, escapes, quote = match.groups()
        return windows_path or quote or str(json.loads(f'"{escapes}"'))

    def plain(line: str) -> str:
        if "#012" in line:
            return _SYSLOG_ESCAPE.sub(lambda match: chr(int(match[1], 8)), line)
        return _ESCAPES.sub(character, line) if _IS_ESCAPED.search(line) else line

    return "\n".join(plain(line) if FRAME_SIGN.search(line) else line for line in text.split("\n"))
