"""Go's receivers, Ginkgo's specs, and the names that a file declares and uses."""

import re

from repomap.languages.grammar import Facts, Grammar, MatchedDefinition, Reading
from repomap.languages.repair import code_lines
from repomap.languages.source import Source, line_of
from repomap.languages.trees import Deadline, parse_tree

_SELECTED = re.compile(rb"\.\s*([\w\x80-\xff]+)")
_NEVER_BUILT = re.compile(rb"^//(?:go:build| \+build) ignore\b", re.MULTILINE)
_GINKGO_NODE = re.compile(r"(?:\w+\.)?[FPX]?(?:Describe(?:Table(?:Subtree)?)?|Context|When|It|Specify)")
_NEW_OF_MORE_THAN_A_NAME = re.compile(rb"(?<![\w.])new\((?![A-Za-z_]\w*(?:\.\w+)?\))")
_PARENTHESIS = re.compile(rb"[()]")
_MAX_OPERAND_BYTES = 20_000


def _mask(data: bytes) -> bytes:
    """Blank the `new` of `new(expression)`, which the grammar takes only with a type."""
    if b"new(" not in data or not _NEW_OF_MORE_THAN_A_NAME.search(data):
        return data
    grammar, deadline, masked = GRAMMARS["go"], Deadline(), bytearray(data)
    code = b"\n".join(code_lines(data, grammar))

    def parses(expression: bytes | bytearray) -> bool:
        return not parse_tree(grammar.language, b"var _ = " + expression, deadline).has_error

    for call in reversed(list(_NEW_OF_MORE_THAN_A_NAME.finditer(code))):  # the inner ones first
        start, end = call.start(), _after_parentheses(code, call.end() - 1)
        operand = re.sub(rb",(\s*\))$", rb" \1", masked[start + 3 : end])
        if not parses(masked[start:end]) and parses(operand):
            masked[start:end] = b"   " + operand
    return bytes(masked)


def _after_parentheses(code: bytes, start: int) -> int:
    depth = 0
    for found in _PARENTHESIS.finditer(code, start, start + _MAX_OPERAND_BYTES):
        if not (depth := depth + (1 if found[0] == b"(" else -1)):
            return found.end()
    return start


def _refine(definition: MatchedDefinition, source: Source) -> bool:
    if definition.kind == "test":
        return bool(_GINKGO_NODE.fullmatch(source.field(definition.node, "function"))) and b"ginkgo" in source.data
    definition.owner = definition.owner.strip("*() ").partition("[")[0]
    return definition.name != "_"


def _facts(reading: Reading) -> Facts:
    captures, source, symbols = reading
    top = [symbol for symbol in symbols if symbol.parent < 0 and symbol.kind != "test"]
    bound = {source.text(node) for node in captures["local"]} | {s.name for s in top if s.kind != "method"}
    skipped = {node.start_byte for name in ("key", "package") for node in captures[name]}
    skipped.update(node.start_byte for node in captures["import"])
    uses: dict[str, int] = {}
    selected: dict[str, set[str]] = {}
    for node in captures["use"]:
        start = node.start_byte
        if start in skipped or (source.data[start - 1 : start] == b"." and source.data[start - 2 : start] != b".."):
            continue
        name = source.text(node)
        if (member := _SELECTED.match(source.data, node.end_byte)) and (name not in bound or not member[1].islower()):
            selected.setdefault(name, set()).add(member[1].decode("utf-8", "replace"))
        if name not in bound and node.type != "package_identifier":
            uses.setdefault(name, line_of(node))
    package = next(iter(captures["package"]), None)
    return {
        "package": source.text(package),
        "ignored": bool(package and _NEVER_BUILT.search(source.data, 0, package.start_byte)),
        "imports": [[line_of(n), source.field(n, "path")[1:-1], source.field(n, "name")] for n in captures["import"]],
        "declares": sorted({symbol.qualified_name for symbol in top} - {"init", "main"}),
        "uses": uses,
        "selected": {name: sorted(names) for name, names in selected.items()},
    }


GRAMMARS = {
    "go": Grammar(
        "tree_sitter_go:language",
        ("go/symbols.scm",),
        _facts,
        _refine,
        mask=_mask,
        unmasked_signatures=True,
        wrappers={"type_declaration", "const_declaration", "var_declaration"},
    )
}
