"""A Jupyter notebook as a script: each line of a cell stays at its line in the JSON, and outputs are left out."""

import json
import json.decoder
import json.scanner
from collections.abc import Iterator
from typing import Any, NamedTuple

from repomap.files.text import normalize, split_lines, without_surrogates

_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")


class Script(NamedTuple):
    text: str
    has_true_lines: bool  # not where one line of the JSON holds several of a cell


class _Located(str):
    line: int


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def as_script(text: str) -> Script | None:
    """Return the script, or None if the text is no notebook. A Python one starts with a shebang that says so."""
    try:
        notebook = _load_with_lines(text)
        metadata = notebook.get("metadata", {})
        kernel = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
        is_python = (kernel or "python").lower().startswith("python")
        lines, has_true_lines = ["#!python" if is_python else ""], True
        for cell in notebook["cells"]:
            for number, line in _cell_lines(cell, is_python):
                has_true_lines &= len(lines) < number
                lines += [""] * (number - 1 - len(lines))
                lines.append(line)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return Script("\n".join(lines) + "\n", has_true_lines)


def _cell_lines(cell: Any, is_python: bool) -> Iterator[tuple[int, str]]:
    """Yield each line with its number in the JSON. What Python would not parse becomes a comment."""
    source = cell.get("source", [])
    pieces = source if isinstance(source, list) else [source]
    first = pieces[0] if pieces else ""
    is_code = cell["cell_type"] == "code" and (not first.startswith("%%") or first.startswith(_PYTHON_CELL_MAGICS))
    for piece in pieces:
        for line in split_lines(normalize(without_surrogates(piece))):
            is_magic = line.lstrip()[:1] in ("%", "!", "?") and not line.lstrip().startswith(("% ", "!="))
            yield piece.line, f"# {line}".rstrip() if is_python and (is_magic or not is_code) else line


def _load_with_lines(text: str) -> Any:
    line, counted_to = 1, 0

    def parse_string(_: str, start: int, strict: bool) -> tuple[str, int]:
        nonlocal line, counted_to
        value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
        line, counted_to = line + text.count("\n", counted_to, start), start
        located = _Located(value)
        located.line = line
        return located, end

    decoder: Any = json.JSONDecoder(strict=False)
    decoder.parse_string = parse_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)
