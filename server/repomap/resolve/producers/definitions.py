"""The edges into a file's definitions that no name shows: overrides, and what a language or a framework calls."""

from repomap.frameworks import hooks
from repomap.frameworks.fixtures import is_set_up
from repomap.languages.model import TYPE_KINDS, Symbol
from repomap.languages.testing import is_test_case
from repomap.resolve.edges import Confidence
from repomap.resolve.nodes import EVERY_REQUEST, Node, dispatch_hub, helper_hub, node_of, unknown_hub, written_hub
from repomap.resolve.producers.owner import Owner
from repomap.resolve.producers.uses import Named, subjects_among
from repomap.resolve.stages.outlines import Entity
from repomap.resolve.stages.overrides import OVERRIDES, Inheritance


def add_definitions(owner: Owner, named: Named) -> None:
    inherited = owner.project.result(OVERRIDES, owner.path) or {}
    for symbol in owner.outline.symbols if owner.rules.family else ():
        if symbol.kind in ("section", "impl"):
            continue
        node, line = node_of(owner.path, symbol), symbol.name_line
        decorators = owner.text(symbol.start_line, line - 1)
        holder = _holder(owner, symbol)
        if is_test_case(owner.file.role, symbol) or symbol.kind == "test":
            if holder:  # its subclasses inherit it
                owner.add(holder.node, node, "implicit", line)
            continue
        inheritance = inherited.get(symbol.qualified_name, Inheritance())
        overrides = bool(inheritance.overridden) and not owner.rules.is_never_overriding(symbol)
        is_double = overrides and _add_overrides(owner, symbol, inheritance)
        if holder:
            _add_member(owner, symbol, holder, overrides=overrides, is_double=is_double)
        elif decorators:
            _add_decorated(owner, symbol, named)
        elif symbol.kind in ("variable", "constant"):
            owner.add(owner.node, node, "holder", line)
        elif hooks.is_called_by_language(symbol.name, owner.file.language):  # as Go's `init`
            owner.add(owner.node, node, "member", line)
        if owner.file.role != "test":
            _add_hooks(owner, symbol, node, decorators, is_member=bool(holder))


def _holder(owner: Owner, symbol: Symbol) -> Entity | None:
    """Return the type of which a definition is a member, or the function inside which it stands."""
    if not owner.outline.definition(symbol).owner:
        return None
    holder = owner.resolver.hierarchy.owner(Entity(owner.path, symbol.qualified_name, symbol.name, symbol.kind))
    return None if holder.kind == "impl" or not holder.name else holder


def _add_overrides(owner: Owner, symbol: Symbol, inheritance: Inheritance) -> bool:
    """Add the edges from the calls that may run an override. Return whether it is a test's double for real code."""
    # Only the users of a test's double run its override, and not all callers of the implementation's base.
    is_test, table = owner.is_test(symbol), owner.resolver.table
    bases = [each for each in inheritance.supertypes if not is_test or table.file(each.path).is_test]
    for base in bases:
        hub = dispatch_hub(base.path, base.qualified_name, symbol.name)
        owner.add(hub, node_of(owner.path, symbol), "override", symbol.name_line)
    return len(bases) < len(inheritance.supertypes)


def _add_member(owner: Owner, symbol: Symbol, holder: Entity, *, overrides: bool, is_double: bool) -> None:
    node, line, family = node_of(owner.path, symbol), symbol.name_line, owner.rules.family
    if holder.kind in ("class", "struct"):
        owner.add(unknown_hub(family, symbol.name), node, "any receiver", line, Confidence.POSSIBLE)

    external_bases = owner.resolver.hierarchy.external_bases(holder) if holder.kind in TYPE_KINDS else ()
    has_library_base = not all(map(hooks.is_inert_base, external_bases))
    if symbol.kind == "constructor":
        is_implicit = not owner.rules.named_constructors
    else:
        is_implicit = (
            hooks.is_called_by_language(symbol.name, owner.file.language)
            or is_double
            or (owner.is_test(symbol) and is_set_up(symbol.name))
            or (has_library_base and hooks.is_hook(symbol.name) and not overrides)
        )
    kind = "implicit" if is_implicit else "library member" if has_library_base else "member"
    owner.add(holder.node, node, "routed member" if node in owner.routed else kind, line)


def _add_decorated(owner: Owner, symbol: Symbol, named: Named) -> None:
    """A function that only a decorator knows of runs with what the decorator names."""
    node, line = node_of(owner.path, symbol), symbol.name_line
    if node in owner.routed:
        return
    uses = [each for at in range(symbol.start_line, line) for each in named.get(at, ())]
    subjects = subjects_among(owner, uses)
    for _, (entity, _, _) in uses:
        owner.add(entity.node, node, "member" if entity in subjects else "holder", line)
    owner.add(owner.node, node, "holder", line)


def _add_hooks(owner: Owner, symbol: Symbol, node: Node, decorators: str, *, is_member: bool) -> None:
    line = symbol.name_line
    for name in hooks.names_as_helper(owner.path, symbol, decorators, is_member=is_member):
        owner.add(helper_hub(name), node, "spelling", line)
    if is_member and not symbol.name.startswith("_"):
        owner.add(written_hub(owner.rules.family, symbol.name), node, "spelling", line)
    if decorators and owner.file.role == "code" and hooks.serves_every_request(decorators):
        owner.add(EVERY_REQUEST, node, "implicit", line)
    if decorators and symbol.kind in TYPE_KINDS and hooks.is_injected(decorators):
        owner.add(EVERY_REQUEST, node, "container", line)
