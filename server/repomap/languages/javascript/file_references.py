"""Files that a script names other than by `import` or `require`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_REFERENCE = re.compile(
    rb"""
    new\ (?:URL\(\s*+["'`](?P<url>[^"'`$\n]++)["'`]\s*+,\s*+import\.meta\.url
           |(?:Shared)?Worker\(\s*+["'`](?P<worker>[^"'`$\n]++)["'`])
    | require\.resolve\(\s*+["'`](?P<resolved>[^"'`$\n]++)["'`]
    | import\.meta\.(?:resolve\(\s*+["'`](?P<meta>[^"'`$\n]++)["'`]
                     |glob(?:Eager)?(?:<[^()]{0,200}>)?\(\s*+(?P<globs>\[[^\]]{0,999}\]|["'`][^"'`\n]*+.))
    | @(?:[a-z]{4,10}\ +\{[^\n]{0,200}?import\(["'](?P<type>[^"'\n]++)
         |import\ [^"'@]{1,300}?from\ +["'](?P<tag>[^"'\n]++))
    | <script\b[^<>]{0,300}?\ssrc=["'](?P<script>[^"'{\n]++)["']
    """,
    re.VERBOSE,
)
_HINTS = (b"new URL(", b"Worker(", b".resolve(", b"import.meta.glob", b"import(", b"@import", b"<script")
_QUOTED = re.compile(r"""["'`]([^"'`\n]+)["'`]""")
_COMMENT_START = (b"//", b"/*", b"*", b"<!--")


class FileReference(NamedTuple):
    line: int
    kind: str  # "url", relative to the file or the site; "module"; "type"; or "glob"
    specifiers: list[str]  # several only for globs


def file_references(data: bytes) -> Iterator[FileReference]:
    line, counted = 1, 0
    for found in _REFERENCE.finditer(data) if any(hint in data for hint in _HINTS) else ():
        start, form = found.start(), found.lastgroup or ""
        line, counted = line + data.count(b"\n", counted, start), start
        text = found[form].decode(errors="replace")
        if form in ("type", "tag"):
            yield FileReference(line, "type", [text])
        elif data[max(0, start - 200) : start].rpartition(b"\n")[2].lstrip().startswith(_COMMENT_START):
            continue
        elif form == "globs":
            yield FileReference(line, "glob", _QUOTED.findall(text))
        else:
            yield FileReference(line, "module" if form in ("resolved", "meta") else "url", [text])
