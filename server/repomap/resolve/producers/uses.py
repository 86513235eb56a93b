"""The edges of the names in a file's code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from repomap.frameworks import hooks
from repomap.frameworks.markup.imported_tags import COMPONENT_ENDINGS
from repomap.languages.model import TYPE_KINDS, Symbol
from repomap.languages.uses.facts import TYPE, FileUses, Use
from repomap.resolve.edges import Confidence, Position
from repomap.resolve.names.candidates import is_common
from repomap.resolve.names.resolver import Meaning
from repomap.resolve.nodes import Node, dispatch_hub, node_of, unknown_hub
from repomap.resolve.producers.owner import Owner
from repomap.resolve.stages.entries import run_by
from repomap.resolve.stages.outlines import Entity

_LIST_OF_EXPORTS = re.compile(r"\s*(?:export |module\.exports\b)?[\w\s{},;=]*")

Named = Mapping[int, Sequence[tuple[Use, Meaning]]]  # by line: the uses that are at least likely


def add_uses(owner: Owner, uses: FileUses) -> Named:
    resolver, rules = owner.resolver, owner.rules
    registered, named = _registered_by(owner), defaultdict(list)
    for name, expressions in uses.by_name.items():
        for expression in expressions:
            meanings, is_open = resolver.resolve(expression)
            is_unexplained = is_open and bool(resolver.table.named(name, rules))
            if not (meanings or is_unexplained or name == rules.constructor_call):
                continue
            targets = [(each, each.entity.node, _dispatch_hub(owner, each)) for each in meanings]
            for use in uses.uses_of(name, expression):
                (source, unit), where = owner.at(use.line), Position(use.line, use.column, len(name))
                for meaning, target, hub in targets:
                    # `close` that calls `self.connection.close()` wraps another method far more often than itself.
                    if source == target and meaning.confidence < Confidence.RESOLVED:
                        continue
                    kind = _kind_of(owner, use, meaning, unit, is_registered=target in registered)
                    for each in (target, hub) if hub else (target,):
                        owner.add(source, each, kind, where, meaning.confidence)
                    if meaning.confidence >= Confidence.LIKELY and kind != "registration":
                        named[use.line].append((use, meaning))
                for entity, confidence, _ in resolver.constructors(expression, meanings) if use.is_call else ():
                    owner.add(source, entity.node, "construction", where, confidence)
                if is_unexplained:
                    kind = "unknown in test" if owner.is_test(unit) and expression[0] == "member" else "unknown"
                    owner.add(source, unknown_hub(rules.family, name), kind, where, Confidence.POSSIBLE)
    for line, on_line in named.items() if owner.file.role == "code" and not _has_template(owner) else ():
        if owner.at(line)[1] is None:
            _add_attachments(owner, line, on_line)
    return named


def subjects_among(owner: Owner, named: Iterable[tuple[Use, Meaning]]) -> list[Entity]:
    """Return what a decorator or a registration adds to: the group of a command, or the sender of a signal."""
    subjects = []
    for use, (entity, _, _) in named:
        text = owner.text(use.line, use.line)
        has_member = text.startswith(".", use.column + len(use.name)) and entity.kind not in TYPE_KINDS
        subjects += [entity] * (has_member or hooks.names_sender(text[: use.column]))
    return subjects


def _add_attachments(owner: Owner, line: int, named: Sequence[tuple[Use, Meaning]]) -> None:
    """After `app.use(handler)` at the top of a file, whatever runs `app` runs `handler`."""
    subjects = list(dict.fromkeys(subjects_among(owner, named)))[:2]
    for use, (entity, _, _) in named:
        for subject in () if use.is_call or use.in_import or entity in subjects else subjects:
            owner.add(subject.node, entity.node, "implicit", line)


def _registered_by(owner: Owner) -> set[Node]:
    """Return the handlers and middleware that a file registers, and the types whose methods those are."""
    defined = [each for route in owner.targets.routes_declared_in(owner.path) for each in run_by(route)]
    nodes = {node_of(*each) for each in defined}
    return nodes | {node_of(*each).rpartition(".")[0] for each in defined if each.symbol.kind == "method"}


def _dispatch_hub(owner: Owner, meaning: Meaning) -> Node | None:
    entity, _, receiver = meaning
    if receiver is None or not receiver.name or len(owner.resolver.table.named(entity.name, owner.rules)) < 2:
        return None
    return dispatch_hub(receiver.path, receiver.qualified_name, entity.name)


def _kind_of(owner: Owner, use: Use, meaning: Meaning, unit: Symbol | None, *, is_registered: bool) -> str:
    is_type = meaning.entity.kind in TYPE_KINDS
    if use.in_import and unit:
        return "local binding"
    if not (unit or use.is_call) and (use.in_import or _lists_exports(owner, use.line)):
        return "reexport" if owner.is_barrel else "binding"
    if is_registered and (is_type or not use.is_call):
        return "registration"
    if meaning.confidence == Confidence.POSSIBLE and is_common(use.name):
        return "doubtful"
    if use.is_call:
        return "call"
    return _kind_of_type(owner, use, unit) if is_type else "use"


def _lists_exports(owner: Owner, line: int) -> bool:
    return not _has_template(owner) and bool(_LIST_OF_EXPORTS.fullmatch(owner.text(line, line)))


def _has_template(owner: Owner) -> bool:
    """A template's lines lie outside all definitions too, but neither export nor register what they name."""
    return owner.path.endswith(COMPONENT_ENDINGS)


def _kind_of_type(owner: Owner, use: Use, unit: Symbol | None) -> str:
    text = owner.text(use.line, use.line)
    if hooks.is_injected(text):
        return "injection"
    if unit and unit.kind in TYPE_KINDS:
        return "part"
    is_mention = use.expression[3:4] == (TYPE,) or hooks.only_checks_type(text[: use.column])
    return "annotation" if is_mention and not owner.is_test(unit) else "use"
