"""What the standard libraries' functions make of strings, as terms."""

import re
from collections.abc import Sequence

from repomap.frameworks.clients.terms import Field, Invocation, Joined, Listing, Term
from repomap.frameworks.model import UNKNOWN_PART

_KEEPS_RECEIVER = re.compile(
    r"(?i)to_?(?:uri)?string|to_s|to_owned|as_str|into|clone|unwrap|expect|trim(?:end|start)?|[lr]?strip|chomp|freeze"
    r"|build|(?:to)?(?:lower|upper)(?:case)?"
)
_KEEPS_ARGUMENT = re.compile(
    r"String|str|from|encodeURI(?:Component)?|urlencode|quote|[lr]?trim|Trim(?:Suffix|Prefix|Right)|Request|URI|Uri"
    r"|[pP]arse|freeze|inject|ref"
)
_ROOTS = frozenset({"url", "secure_url", "base_url", "site_url"})  # of PHP's frameworks: a path below the application
_FORMATS = frozenset({"sprintf", "Sprintf", "format", "Format", "formatted"})
_PATH_JOINS = frozenset({"Join", "JoinPath", "urljoin", "urlJoin", "joinURL", "join"})
_EXTENDS_PATH = re.compile(r"(?i)(?:append|join|add)_?(?:path)?_?(?:segments?)?|resolve")  # of a URL object
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdvq]|\{[\w:?]*\}")


def result_of(call: Invocation) -> Term:
    """Return what a library's function gives, or UNKNOWN_PART. For `join` on a list, see `joined_list`."""
    name, items = call.name, call.arguments.items
    receiver = call.callee.owner if isinstance(call.callee, Field) else None
    if name in _FORMATS:
        is_method = receiver is not None and call.receiver_name not in ("fmt", "String", "string")
        return _formatted(receiver, items) if is_method else _formatted(items[0], items[1:]) if items else UNKNOWN_PART
    if name in ("replace", "Replace") and len(items) == 2:
        return receiver if receiver and not (isinstance(receiver, str) and items[1]) else _replaced(receiver, items[0])
    if _KEEPS_RECEIVER.fullmatch(name) and receiver is not None and call.receiver_name not in ("strings", "Object"):
        return receiver
    if not items:
        return UNKNOWN_PART
    if name == "URL" or (name in _ROOTS and receiver is None):
        return Joined((UNKNOWN_PART, "/", items[0])) if len(items) > 1 or name != "URL" else items[0]
    if _KEEPS_ARGUMENT.fullmatch(name) or (name == "create" and call.receiver_name == "URI"):
        return items[0]
    if _EXTENDS_PATH.fullmatch(name) and receiver is not None and len(items) == 1:
        return between("/", (receiver, *(items[0].items if isinstance(items[0], Listing) else items)))
    if name in _PATH_JOINS and len(items) > 1:
        return between("/", items)
    return UNKNOWN_PART


def joined_list(call: Invocation) -> tuple[Term, Term] | None:
    """Return the separator and the list, if a call joins one."""
    items = call.arguments.items
    receiver = call.callee.owner if isinstance(call.callee, Field) else None
    if (
        call.name == "join"
        and len(items) == 1
        and receiver
        and ((_is_separator(receiver) and receiver != UNKNOWN_PART) or _is_separator(items[0]))
    ):
        return (receiver, items[0]) if isinstance(receiver, str) else (items[0], receiver)
    if (
        call.name in ("implode", "Join")
        and len(items) == 2
        and (call.name == "implode" or isinstance(items[0], Listing))
    ):
        return (items[0], items[1]) if call.name == "implode" else (items[1], items[0])
    return None


def between(separator: Term, items: Sequence[Term]) -> Term:
    return Joined(tuple(part for each in items for part in (separator, each))[1:])


def _is_separator(term: Term) -> bool:
    return isinstance(term, str) and len(term) <= 1


def _formatted(template: Term, arguments: Sequence[Term]) -> Term:
    if not isinstance(template, str):
        return template  # a route's matcher takes its placeholders for unknown parts
    first, *rest = _PLACEHOLDER.split(template)
    parts: list[Term] = [first]
    values = iter(arguments)
    for placeholder, text in zip(_PLACEHOLDER.findall(template), rest, strict=True):
        is_named = any(each.isalpha() for each in placeholder[1:-1])
        parts += [UNKNOWN_PART if is_named else next(values, UNKNOWN_PART), text]
    return Joined(tuple(parts))


def _replaced(text: Term, old: Term) -> Term:
    return text.replace(old, UNKNOWN_PART) if isinstance(text, str) and isinstance(old, str) and old else UNKNOWN_PART
