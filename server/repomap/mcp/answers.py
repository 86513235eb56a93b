"""Answers as an agent reads them: a line or two for each place, and nothing that it could work out itself."""

from collections.abc import Sequence

from repomap.context.wording import clipped, one_line
from repomap.search.results import Answer, Hit, SymbolHit

_LINE_CHARS = 120


def where_text(answer: Answer) -> str:
    opening = [] if answer.found else [f"{answer.notice}{' The nearest leads:' if answer.hits else ''}"]
    closing = [answer.notice] if answer.found and answer.notice else []
    return "\n".join([*opening, *map(hit_text, answer.hits), *closing])


def hit_text(hit: Hit) -> str:
    place = one_line(f"{hit.path}:{hit.start_line}-{hit.end_line} {hit.symbol}").rstrip()
    return f"{place}\n  {clipped(hit.location.line_text.strip(), _LINE_CHARS)}"


def symbols_text(hits: Sequence[SymbolHit]) -> str:
    return "\n".join(map(_symbol_text, hits)) or "No symbol in the index matches."


def _symbol_text(hit: SymbolHit) -> str:
    owner = f"{hit.qualified_name}: " if hit.qualified_name != hit.name else ""
    route = f" [{hit.route}]" if hit.route else ""
    document = hit.document
    see = f" (see {document.path}:{document.line}{f' {document.id}' if document.id else ''})" if document else ""
    signature = clipped(hit.signature or hit.name, _LINE_CHARS)
    return one_line(f"{hit.path}:{hit.start_line}-{hit.end_line} {owner}{signature}{route}{see}")
