"""The rules, decisions and documents that bear on a piece of code."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from repomap.context.documents import documents, is_decision
from repomap.context.mentions import Mention, mentions_of_path, mentions_of_symbols
from repomap.context.requirements import Requirement, cited_in, requirements
from repomap.index.snapshot import Snapshot
from repomap.index.terms import fold
from repomap.languages.model import Symbol
from repomap.search.results import Governing, SymbolHit


def with_document(snapshot: Snapshot, hit: SymbolHit) -> SymbolHit:
    symbols = snapshot.symbols(hit.path) if documents(snapshot) and hit.kind != "section" else ()
    symbol = next(
        (s for s in symbols if (s.qualified_name, s.start_line) == (hit.qualified_name, hit.start_line)), None
    )
    return dataclasses.replace(hit, document=_governing(snapshot, hit.path, symbol)) if symbol else hit


def _governing(snapshot: Snapshot, path: str, symbol: Symbol) -> Governing | None:
    """Return a rule that the definition cites or that names it or its file, or else the section that says most about
    it.
    """
    mentions = mentions_of_symbols(snapshot, path, [symbol])
    rules = [*rules_cited(snapshot, path, [symbol]), *rules_naming(snapshot, mentions)]
    if not rules and requirements(snapshot):
        rules = rules_naming(snapshot, mentions_of_path(snapshot, path))
    if rules:
        rule = min(rules, key=lambda rule: bool(rule.status))
        return Governing(rule.document, rule.line, snapshot.location(rule.document, rule.line), rule.title, rule.id)
    if not mentions:
        return None
    best = by_section(mentions)[0][0]
    title = best.section.name if best.section else ""
    return Governing(best.document, best.line, snapshot.location(best.document, best.line), title, "")


def mentions_of(snapshot: Snapshot, path: str, symbols: Collection[Symbol] | None) -> list[Mention]:
    """Return the mentions of these symbols, or for None of the file and all its symbols."""
    if symbols is not None:
        return mentions_of_symbols(snapshot, path, symbols)
    return mentions_of_path(snapshot, path) + mentions_of_symbols(snapshot, path, snapshot.symbols(path))


def rules_cited(snapshot: Snapshot, path: str, symbols: Collection[Symbol] | None) -> list[Requirement]:
    """Return the rules cited in these definitions, in the comments of their holders and at the top of the file; for
    None, anywhere in it.
    """
    if symbols is None:
        return cited_in(snapshot, snapshot.text(path))
    everything = snapshot.symbols(path)
    spans = [(symbol.lead_line, symbol.end_line) for symbol in symbols]
    for symbol in symbols:
        while symbol.parent >= 0:
            spans.append((everything[symbol.parent].lead_line, everything[symbol.parent + 1].lead_line - 1))
            symbol = everything[symbol.parent]
    spans += [(1, everything[0].lead_line - 1)] if everything else []
    lines = snapshot.lines(path)
    return cited_in(snapshot, "\n".join(line for first, last in spans for line in lines[first - 1 : last]))


def rules_naming(snapshot: Snapshot, mentions: Sequence[Mention]) -> list[Requirement]:
    rules = requirements(snapshot).values() if mentions else ()
    found = [rule for rule in rules if any(rule.holds(mention.document, mention.line) for mention in mentions)]
    return sorted(found, key=lambda rule: rule.end_line - rule.line)


def by_section(mentions: Iterable[Mention]) -> list[list[Mention]]:
    """Return the mentions by section: first the section that says most, and in each the most telling mention."""
    groups = defaultdict(list)
    for mention in sorted(set(mentions), key=lambda m: (-m.emphasis, m.document, m.line, m.path)):
        groups[mention.document, mention.section].append(mention)

    def rank(group: list[Mention]) -> tuple[bool, int, bool, int]:
        best = group[0]
        is_named_after_it = best.symbol is not None and fold(best.symbol.name) == fold(Path(best.document).stem)
        return not is_decision(best.document), -best.emphasis, not is_named_after_it, -len(group)

    return sorted(groups.values(), key=rank)
