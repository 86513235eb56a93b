"""C++20 modules, which the grammar lacks."""

import re

from repomap.languages.grammar import Facts
from repomap.languages.source import blank

_STATEMENT = re.compile(rb'(?m)^(export )?(module|import)\b ?([\w.:]*+|"[^"\n]++"|<[^>\n]++>);')
_EXPORT = re.compile(rb"(?m)^[ \t]*+export\b(?:\s*+(\{)|(?=\s++[\w\[]))")
_BRACE = re.compile(rb"[{}]")


def without_module_syntax(data: bytes) -> bytes:
    if not _STATEMENT.search(data):
        return data
    data = _STATEMENT.sub(lambda statement: blank(statement[0]), data)
    masked, blocks = bytearray(data), set()
    for export in _EXPORT.finditer(data):
        masked[export.start() : export.end()] = blank(export[0])
        blocks.add(export.start(1))
    opened = []
    for brace in _BRACE.finditer(data):
        if brace[0] == b"{":
            opened.append(brace.start())
        elif opened and opened.pop() in blocks:
            masked[brace.start()] = ord(" ")
    return bytes(masked)


def module_facts(data: bytes) -> Facts:
    """Return the module or partition that a file offers, and [line, name, is passed on] for each that it needs."""
    module, offered, needed = "", "", []
    line, counted = 1, 0
    for statement in _STATEMENT.finditer(data):
        line, counted = line + data.count(b"\n", counted, statement.start()), statement.start()
        is_exported, name = bool(statement[1]), statement[3].decode(errors="replace")
        if statement[2] == b"import":
            needed.append([line, module + name if name.startswith(":") else name, is_exported])
        elif name and not name.startswith(":"):
            module = name.partition(":")[0]
            if is_exported or ":" in name:
                offered = name
            else:  # an implementation sees its interface
                needed.append([line, name, False])
    return {"module": offered, "modules": needed}
