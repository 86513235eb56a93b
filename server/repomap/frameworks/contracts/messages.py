"""Messages by name: one side listens for a string, and the other sends it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from repomap.frameworks.contracts.code import DOTTED, Code, Span
from repomap.frameworks.contracts.handlers import function_given, lines_serving, marked_functions, rpc
from repomap.frameworks.contracts.origins import text_of
from repomap.frameworks.contracts.technology import ClientCall, call_at
from repomap.frameworks.model import EntryPoint, Project

Accepts = Callable[[str], bool]
_CONSTANT = re.compile(r"(?:\w+(?:\.|::))*[A-Z]\w*(?:\.|::)\w+|[A-Z][A-Z\d_]+")


def message_name(project: Project, code: Code, span: Span) -> str:
    """Return a message's string or, for a constant whose value is not found, the constant's name."""
    written = code.at(span)
    if text := text_of(project, code, span):
        return text
    if written.startswith("{") and len(members := list(code.members(span.start))) == 1:  # as in `{ cmd: "sum" }`
        return text_of(project, code, members[0][1])
    return (
        ".".join(re.split(r"\.|::", written)[-2:]) if DOTTED.fullmatch(written) and _CONSTANT.fullmatch(written) else ""
    )


def listeners(
    project: Project, code: Code, call: re.Pattern[str], tool: str, accepts: Accepts = bool
) -> Iterator[EntryPoint]:
    """Yield the handlers of calls such as `on(name, handler)`. The pattern ends with the opening bracket."""
    seen: Counter[str] = Counter()
    for match in code.matches(call):
        opening = match.end() - 1
        items = code.items(opening)
        if len(items) > 1 and (name := message_name(project, code, items[0])) and accepts(name):
            seen[name] += 1
            lines = lines_serving(code, Span(opening, code.closing(opening) + 1), name, f"{tool} {seen[name]}")
            yield rpc(name, function_given(project, code, items[-1]) or lines, tool)


def marked_listeners(
    project: Project, code: Code, mark: re.Pattern[str], tool: str, accepts: Accepts = bool
) -> Iterator[EntryPoint]:
    """Yield the functions under an annotation. If it ends with no bracket, the function's name is the message's."""
    for match, function in marked_functions(project, code, mark):
        items = code.items(match.end() - 1) if match[0].endswith("(") else []
        if (name := message_name(project, code, items[0]) if items else function.symbol.name) and accepts(name):
            yield rpc(name, function, tool)


def sends(project: Project, code: Code, call: re.Pattern[str], *tools: str, argument: int = 0) -> Iterator[ClientCall]:
    """Yield the calls that send a message, whose name is one of their arguments."""
    for match in code.matches(call):
        for span in code.items(match.end() - 1)[argument : argument + 1]:
            if name := message_name(project, code, span):
                yield call_at(code, *span, [name], *tools)
