"""From the place where a handler is registered or marked to its definition."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import DOTTED, Code, Span
from repomap.frameworks.contracts.origins import home_of
from repomap.frameworks.model import Defined, EntryPoint, Project, unnamed_symbol
from repomap.languages.model import CALLABLE_KINDS, Symbol


def rpc(name: str, handler: Defined, tool: str) -> EntryPoint:
    return EntryPoint("rpc", name, handler, tool)


def lines_serving(code: Code, span: Span, name: str, label: str = "") -> Defined:
    """Return a handler that is written in place. Its node is named by `label`, so that it may move unnoticed."""
    symbol = unnamed_symbol(name, code.line_at(span.start), code.line_at(span.end - 1))
    return Defined(code.path, symbol._replace(route=label or name))


def function_given(project: Project, code: Code, value: Span) -> Defined | None:
    """Return the function that an expression names, unless it lies inside another."""
    text = code.at(value).removesuffix(".bind(this)")
    if not DOTTED.fullmatch(text):
        return None
    if text.startswith(("this.", "self.")):
        line, member = code.line_at(value.start), text[5:]
        around = (each for each in project.symbols(code.path) if each.start_line <= line <= each.end_line)
        path, name = code.path, next((f"{each.name}.{member}" for each in around if each.kind == "class"), "")
    else:
        path, name = home_of(project, code.path, text)
    symbols = project.symbols(path)
    found = (each for each in symbols if each.qualified_name == name and each.kind in CALLABLE_KINDS)
    return next((Defined(path, each) for each in found if not is_local(project, path, each)), None)


def member_handler(project: Project, code: Code, key: str, value: Span, whole: Span, name: str) -> Defined:
    """Return the function that a member of an object is or names, or else the member's lines."""
    line = code.line_at(whole.start)
    own = (each for each in project.symbols(code.path) if (each.name, each.name_line) == (key, line))
    for symbol in own:
        if symbol.kind in CALLABLE_KINDS and not is_local(project, code.path, symbol):
            return Defined(code.path, symbol)
    return function_given(project, code, value) or lines_serving(code, whole, name)


def marked_functions(project: Project, code: Code, mark: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Defined]]:
    """Yield each match of an annotation, with the function that it stands on."""
    for match in code.matches(mark):
        line = code.line_at(match.start())
        for symbol in project.symbols(code.path):
            if symbol.kind in CALLABLE_KINDS and symbol.start_line <= line <= symbol.name_line:
                span = Span(match.start(), code.start_of(symbol.end_line + 1))
                is_inside = is_local(project, code.path, symbol)
                yield match, lines_serving(code, span, symbol.name) if is_inside else Defined(code.path, symbol)
                break


def methods_at(project: Project, code: Code, offset: int) -> list[Defined]:
    """Return the methods of the type in whose header or body an offset lies."""
    line, symbols = code.line_at(offset), project.symbols(code.path)
    holders = [
        at
        for at, each in enumerate(symbols)
        if each.kind in ("class", "impl", "module", "struct") and each.start_line <= line <= each.end_line
    ]
    return [Defined(code.path, each) for each in symbols if each.parent in holders[-1:] and each.kind in CALLABLE_KINDS]


def is_local(project: Project, path: str, symbol: Symbol) -> bool:
    symbols = project.symbols(path)
    while symbol.parent >= 0:
        symbol = symbols[symbol.parent]
        if symbol.kind in CALLABLE_KINDS:
            return True
    return False
