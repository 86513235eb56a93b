"""The triggers of a definition: its uses, and what a language or a framework calls unseen."""

from collections.abc import Iterable, Iterator

from repomap.frameworks import hooks
from repomap.frameworks.fixtures import is_set_up
from repomap.graph.impact.triggers.model import (
    EVERY_REQUEST,
    Strength,
    Trigger,
    place_at,
    registrations,
    trigger_at,
)
from repomap.graph.impact.triggers.wires import has_unresolved_tests, through_wires, wires_to
from repomap.graph.impact.written_names import decorators_of, uses_as_setting, uses_in_strings, uses_in_templates
from repomap.graph.names.definitions import Definition, is_test, outline_of, rules_for
from repomap.graph.names.guesses import Confidence, is_common
from repomap.graph.names.referents import referents, uses_between
from repomap.graph.names.referrers import Referrer, dispatched, open_uses, overridden, referrers
from repomap.graph.names.resolver import UseResolver
from repomap.graph.targets import Place
from repomap.graph.test_cases import holds_tests
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.index.terms import parts
from repomap.languages.model import CALLABLE_KINDS, TYPE_KINDS
from repomap.languages.testing import is_test_case
from repomap.languages.uses.facts import TYPE


def of_definition(snapshot: Snapshot, definition: Definition) -> Iterator[Trigger]:
    path, symbol, _ = definition
    holder = _holder(snapshot, definition)
    if is_test_case(snapshot.files[path].role, symbol) or symbol.kind == "test":
        yield from [Trigger(holder, symbol.name_line)] if holder else []  # its subclasses inherit it
        return
    made = holder if holder and _is_made_by_name(snapshot, holder) else None
    uses = [*_through_uses(snapshot, definition, referrers(snapshot, definition, None), made)]
    for _, calls in dispatched(snapshot, definition, None, Confidence.POSSIBLE):
        for each in _through_uses(snapshot, definition, calls, made):
            uses.append(each._replace(confidence=min(each.confidence, Confidence.LIKELY), needs=made))
    uses += _on_unknown_receivers(snapshot, definition, made, uses) if made else ()
    uses += through_wires(snapshot, wires_to(snapshot, path, symbol))
    uses += (trigger_at(snapshot, *each) for each in uses_as_setting(snapshot, definition))
    written = [*uses_in_templates(snapshot, definition), *uses_in_strings(snapshot, definition)]
    yield from (*uses, *(trigger_at(snapshot, *each) for each in written))

    decorators = decorators_of(snapshot, definition)
    if hooks.serves_every_request(decorators) and snapshot.files[path].role == "code":
        yield Trigger(EVERY_REQUEST, 1)
    running = [each for each in uses if each.strength == Strength.RUNS]
    is_routed = definition.key in registrations(snapshot)
    is_used = is_routed or bool(running)
    if holder and is_routed:
        if has_unresolved_tests(snapshot):
            yield Trigger(holder, symbol.name_line, strength=Strength.WEAK)
    elif holder:
        is_sure = any(each.confidence > Confidence.POSSIBLE for each in running)
        is_sure |= bool(written) and len(parts(symbol.name)) > 1
        is_unknown = not is_sure and (_has_outside_base(snapshot, holder) or not (running or written))
        is_implicit = is_unknown or _is_called_implicitly(snapshot, definition, holder)
        yield Trigger(holder, symbol.name_line, strength=Strength.RUNS if is_implicit else Strength.WEAK)
    elif decorators and not (is_used or written):
        yield from _named_on(snapshot, path, symbol.start_line, symbol.name_line - 1)
    elif symbol.kind in ("variable", "constant") and not is_used:
        yield Trigger(Place(path), symbol.name_line, strength=Strength.WEAK)
    elif hooks.is_called_by_language(symbol.name, snapshot.files[path].language) and not is_used:  # as Go's `init`
        yield Trigger(Place(path), symbol.name_line)
    if symbol.kind in TYPE_KINDS and hooks.is_injected(decorators):
        yield Trigger(EVERY_REQUEST, 1, strength=Strength.WEAK)


def _through_uses(
    snapshot: Snapshot, definition: Definition, uses: Iterable[Referrer], made: Place | None
) -> Iterator[Trigger]:
    is_type = definition.symbol.kind in TYPE_KINDS
    registering = registrations(snapshot).get(definition.key, ())
    for path, use, confidence, _ in uses:
        place = place_at(snapshot, path, use.line)
        kind = place.symbol.kind if place.symbol else ""
        is_annotation = use.expression[3:4] == (TYPE,) and not (use.is_call or kind in TYPE_KINDS)
        is_doubtful = confidence == Confidence.POSSIBLE
        strength = Strength.RUNS
        if use.in_import and kind not in CALLABLE_KINDS:
            if not holds_tests(snapshot, path):
                continue
            strength = Strength.MENTION
        elif path in registering and (is_type or not use.is_call):
            if not has_unresolved_tests(snapshot):  # else one of those may request it
                continue
            strength = Strength.WEAK
        elif is_doubtful and is_common(use.name) and not (made and is_test(snapshot, path)):
            strength = Strength.WEAK
        elif is_type and not use.is_call and not is_test(snapshot, path):
            is_checked = hooks.only_checks_type(snapshot.lines(path)[use.line - 1][: use.column])
            strength = Strength.MENTION if is_annotation or is_checked else strength
        yield Trigger(place, use.line, confidence, strength, made if is_doubtful else None)
        if not kind and strength == Strength.RUNS and not use.is_call and snapshot.files[path].role == "code":
            yield from _named_on(snapshot, path, use.line, use.line)  # as in `app.use(handler)`


def _on_unknown_receivers(
    snapshot: Snapshot, member: Definition, made: Place, known: Iterable[Trigger]
) -> list[Trigger]:
    """Return the tests that use a member's name on a value of unknown type, such as a fixture, and make its type."""
    takes_any = not is_common(member.symbol.name) or not any(is_test(snapshot, each.place.path) for each in known)
    uses = _open_uses_in_tests(snapshot, member.symbol.name, rules_for(snapshot, member.path).family)
    owner = member.owner.lower()
    return [
        Trigger(place, line, Confidence.POSSIBLE, needs=made)
        for (place, receiver), line in uses.items()
        if takes_any or (receiver and owner.endswith(receiver))
    ]


@per_snapshot
def _open_uses_in_tests(snapshot: Snapshot, name: str, family: str) -> dict[tuple[Place, str], int]:
    """Return a line for each test and lower-cased variable of unknown type on which that test uses a member's name."""
    lines: dict[tuple[Place, str], int] = {}
    for path, line, receiver in open_uses(snapshot, name, family):
        if is_test(snapshot, path):
            lines.setdefault((place_at(snapshot, path, line), receiver.lower()), line)
    return lines


def _named_on(snapshot: Snapshot, path: str, first: int, last: int) -> Iterator[Trigger]:
    """Yield what a decorator or a registration names: the group of a command, or the sender of a signal."""
    lines = snapshot.lines(path)
    for use, found, _, _ in referents(snapshot, path, uses_between(snapshot, path, first, last), None):
        before, after = lines[use.line - 1][: use.column], lines[use.line - 1][use.column + len(use.name) :]
        is_subject = hooks.names_sender(before) or (after.startswith(".") and found.symbol.kind not in TYPE_KINDS)
        strength = Strength.RUNS if is_subject else Strength.WEAK
        yield Trigger(Place(found.path, found.symbol), found.symbol.name_line, strength=strength)
    yield Trigger(Place(path), first, strength=Strength.WEAK)


def _is_called_implicitly(snapshot: Snapshot, member: Definition, holder: Place) -> bool:
    symbol = member.symbol
    if symbol.kind == "constructor":
        return not rules_for(snapshot, member.path).named_constructors
    if hooks.is_called_by_language(symbol.name, snapshot.files[member.path].language) or (
        is_set_up(symbol.name) and is_test(snapshot, member.path)
    ):
        return True
    return hooks.is_hook(symbol.name) and _has_outside_base(snapshot, holder) and not overridden(snapshot, member)


@per_snapshot
def _is_made_by_name(snapshot: Snapshot, holder: Place) -> bool:
    """Return whether code shows where a type's instances come from, as it does not for one that is injected."""
    assert holder.symbol
    definition = outline_of(snapshot, holder.path).definition(holder.symbol)
    if holder.symbol.kind not in ("class", "struct") or hooks.is_injected(decorators_of(snapshot, definition)):
        return False
    uses = [each for each in referrers(snapshot, definition, None) if not each.use.in_import]
    return bool(uses) and not any(
        hooks.is_injected(snapshot.lines(each.path)[each.use.line - 1]) for each in uses if not each.use.is_call
    )


@per_snapshot
def _has_outside_base(snapshot: Snapshot, holder: Place) -> bool:
    assert holder.symbol
    with snapshot.incremental(UseResolver) as resolver:
        entity = resolver.entity((holder.path, holder.symbol.qualified_name), holder.symbol.kind)
        return entity is not None and not all(map(hooks.is_inert_base, resolver.hierarchy.external_bases(entity)))


def _holder(snapshot: Snapshot, definition: Definition) -> Place | None:
    """Return the type of which a definition is a member, or the function inside which it stands."""
    outer = outline_of(snapshot, definition.path).named(definition.symbol.qualified_name.rpartition(".")[0])
    return Place(definition.path, outer) if outer and definition.owner and outer.kind != "test" else None
