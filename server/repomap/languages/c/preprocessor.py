"""Blank what only a preprocessor could read: conditionals, and macros that stand for attributes or for nothing."""

import re
from dataclasses import dataclass
from itertools import chain

from repomap.languages.source import blank

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(\w*)((?:[^\n\\]|\\.)*+)", re.MULTILINE | re.DOTALL)
_NOT_CODE = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|R"(\w{0,16})\(.*?(?:\)\1"|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.){1,4}'""",
    re.DOTALL,
)
_BRACKETS = rb"\((?:[^(){};]|\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*+\))*+\))*+\))*+\)"
_MACRO = re.compile(
    rb"\b(_*[A-Z][A-Z0-9_]{2,}+|__(?:init|exit|user|iomem|always_inline|maybe_unused))\b(%s)?" % _BRACKETS
)
_ATTRIBUTE_NAME = re.compile(
    rb"__[a-z_]+|(?:\w+_)?(?:(?:WIN|NT|WSA)?API|APIENTRY|CALLBACK|CDECL|STDCALL|EXPORT|EXTERN|(?:NO|FORCE)?INLINE|"
    rb"CONSTEXPR\d*|CONSTEVAL|NOEXCEPT|NODISCARD|NORETURN|DEPRECATED|OVERRIDE|VISIBILITY|GUARDED_BY|UNUSED)"
    rb"|ATTR(?:IBUTE)?_\w+|Q_(?:INVOKABLE|SLOTS?|SIGNAL|EMIT)|U(?:CLASS|STRUCT|ENUM|INTERFACE|FUNCTION|PROPERTY|PARAM|META)"
)
_STARTS_DECLARATION = re.compile(
    rb"[ \t]+(?:void|int|char|bool|auto|unsigned|long|double|float|size_t|static|inline|constexpr|explicit|virtual|"
    rb"friend|extern|struct|class|template|typedef|using|enum|operator)\b"
)
_ALONE = re.compile(rb"[ \t]*\n(?!\s*[{:,).=|&?+<]|\w+\()")
_ANY_CASE_MACRO = re.compile(
    rb"\n[ \t]*+(?:(?:class|struct(?= \w*(?i:export|api|dll|public|visib)))[ \t]++(\w++)"
    rb"(?=[ \t]++(?!final\b)\w++(?: final)?\s*+[:{])"
    rb"|((?=\w*(?i:export|api|dll))\w++)(?=%b)"
    rb"|(?:public|protected|private) (slots):|((?:signals|Q_SIGNALS):))" % _STARTS_DECLARATION.pattern
)
# A library's own spelling of a keyword, such as `json_inline`, before a declaration or after its parameters.
_KEYWORD_MACRO = re.compile(
    rb"\b([a-z]++_(?:[a-z]++_)?(?:(?:inline|constexpr\d*|nodiscard|unused|explicit)(?=\s++[A-Za-z_~])|noexcept(?=\s*+[{;:])))"
)
_WRAPS_DECLARATION = re.compile(rb"\(\s*(?:static|extern|inline)\b|\((?:void|int|char|struct \w+)[ *]+\w+\(")


@dataclass
class _Conditional:
    branch_start: int
    hides_branch: bool
    hides_rest: bool = False


def mask(data: bytes) -> bytes:
    masked = bytearray(data)
    code = bytearray(_NOT_CODE.sub(lambda match: blank(match[0]), data))
    _flatten_conditionals(masked, code)
    _hide_macros(masked, bytes(code))
    for found in chain(_ANY_CASE_MACRO.finditer(code), _KEYWORD_MACRO.finditer(code)):
        masked[slice(*found.span(found.lastindex or 0))] = blank(found[found.lastindex or 0])
    return bytes(masked)


def _flatten_conditionals(masked: bytearray, code: bytearray) -> None:
    """Keep every branch, unless the first stops mid-statement: then the others would repeat its opening."""
    open_conditionals: list[_Conditional] = []
    for directive in _DIRECTIVE.finditer(bytes(code)):
        word, (start, end) = directive[1], directive.span()
        code[start:end] = blank(directive[0])
        if word.startswith(b"if"):
            open_conditionals.append(_Conditional(end, directive[2].strip() == b"0"))
        elif word.startswith((b"el", b"endif")) and open_conditionals:
            current = open_conditionals[-1]
            branch = slice(current.branch_start, start)
            if current.hides_branch:
                masked[branch] = code[branch] = blank(bytes(code[branch]))
            elif word != b"endif":
                current.hides_rest = not _is_complete(bytes(code[branch]))
            current.branch_start, current.hides_branch = end, current.hides_rest
            if word == b"endif":
                open_conditionals.pop()
        elif word in (b"define", b"include"):
            _hide_comments(masked, start, end)
            continue
        if masked.rfind(b"/*", start, end) > masked.rfind(b"*/", start, end):
            end = max(end, masked.find(b"*/", end) + 2)
        masked[start:end] = code[start:end]


def _hide_comments(masked: bytearray, start: int, end: int) -> None:
    """Blank the comments in macros. The grammar ends a macro at a comment inside it."""
    text = bytes(masked[start:end])
    if b"/*" in text and b"\n" in text:
        masked[start:end] = _NOT_CODE.sub(
            lambda m: blank(m[0]).replace(b" \n", b"\\\n") if m[0][:2] == b"/*" else m[0], text
        )


def _is_complete(branch: bytes) -> bool:
    return branch.count(b"{") == branch.count(b"}") and branch.rstrip()[-1:] in (b"", b";", b"}", b",")


def _hide_macros(masked: bytearray, code: bytes) -> None:
    macros = list(_MACRO.finditer(code))
    attributes = {macro[1] for macro in macros if _STARTS_DECLARATION.match(code, macro.end())}
    attributes.update(filter(_ATTRIBUTE_NAME.fullmatch, {macro[1] for macro in macros}))
    for macro in macros:
        start, end = macro.span()
        before = code[max(0, start - 120) : start]
        if macro[2] and _WRAPS_DECLARATION.match(macro[2]):  # UNUSED(static int f(void)) { … }
            masked[start : macro.start(2) + 1] = blank(macro[1] + b"(")
            masked[end - 1] = ord(" ")
        elif (
            macro[2] and before.rstrip().endswith((b",", b"<")) and code[end : end + 1] == b">"
        ):  # a template parameter
            comma = start - len(before) + len(before.rstrip().removesuffix(b","))
            masked[comma:end] = blank(code[comma:end])
        elif (macro[1] in attributes and (code[end : end + 1] not in b",)=" or macro[1] == b"UMETA")) or (
            (b"_" in macro[1] or macro[2]) and _ALONE.match(code, end) and _starts_statement(before)
        ):
            masked[start:end] = blank(macro[0])


def _starts_statement(before: bytes) -> bool:
    last_line = before.rpartition(b"\n")[2]
    return not last_line.strip() and before.rstrip()[-1:] not in (b",", b"=", b"(", b"|", b"&", b"+", b"?")
