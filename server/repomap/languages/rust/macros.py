"""Show the items in a macro's input, which is only tokens to the grammar. `extern { … }` holds items."""

import re

from repomap.languages.source import blank

_ITEM = (
    rb"\s*+(?:(?:#!?\[[^\[\]]{0,999}+\]|[#/].*+)\s*+)*+(?:pub(?:\(\w+\))? )?(?:async |unsafe |extern (?:\"C\" )?)?"
    rb"(?:struct|enum|fn|trait|impl|mod|use|static|(?:const|type)(?= \w+ ?[:=<]| fn)|macro_rules)\b"
)
# What `quote!` holds is the code of another crate.
_CALL = re.compile(rb"(?m)^([ \t]*+)(?![\w:]*(?:quote|stringify))([\w:]{5,}+!)(?= ?\{%b)" % _ITEM)
_ROUND_THREAD_LOCAL = re.compile(
    rb"(?m)^([ \t]*+(?:std::)?thread_local! ?\()(?=%b)([\s\S]{0,2000}?)\)(?=;$(?!\s*+(?:\)|static)))" % _ITEM
)
_CFG_IF = re.compile(
    rb"(?m)^([ \t]*+(?:\w+::)?cfg_if! ?)\{( *+\n(?:[ \t]*+(?://.*+)?\n)*+([ \t]++))"
    rb"(if #\[[^{}]{1,999}\] ?)\{(?=%b)((?:.*+\n(?=\3|\n))*+)" % _ITEM
)
_FLAGS = re.compile(rb"\bstruct( \w+)(: [\w:]+)( \{[^{}]*+\})")
_FLAG = re.compile(rb"(?m)^([ \t]*+)const( \w+ =[^;]*+);")


def show_items(data: bytes) -> bytes:
    """Return `data` with the known forms rewritten as plain items. No byte moves."""
    if b"cfg_if!" in data:
        data = _CFG_IF.sub(_without_conditions, data)
    if b"bitflags!" in data:
        data = _FLAGS.sub(_as_enum, data)
    if b"thread_local!" in data:
        data = _ROUND_THREAD_LOCAL.sub(lambda call: blank(call[1]) + call[2] + b" ", data)
    return _CALL.sub(lambda call: call[1] + _extern(call[2]), data)


def _extern(replaced: bytes) -> bytes:
    first, newline, rest = replaced.partition(b"\n")
    return b"extern".ljust(len(first)) + newline + blank(rest)


def _without_conditions(call: re.Match[bytes]) -> bytes:
    macro, gap, indent, condition, branches = call.groups()
    between_branches = re.compile(rb"(?m)^%b\}\s*+else\b[^{}]*+\{" % indent)
    return (
        _extern(macro)
        + b"{"
        + gap
        + _extern(condition)
        + b"{"
        + between_branches.sub(lambda each: blank(each[0]), branches)
    )


def _as_enum(flags: re.Match[bytes]) -> bytes:
    return b"enum  " + flags[1] + blank(flags[2]) + _FLAG.sub(rb"\1     \2,", flags[3])
