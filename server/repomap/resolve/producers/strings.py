"""The edges of a file's strings: requests, dotted names, templates, shell commands and fixtures."""

from collections.abc import Sequence

from repomap.files.roles import example_folder
from repomap.frameworks import hooks
from repomap.frameworks.fixtures import fixture_wires, set_up_wires
from repomap.frameworks.model import Wire
from repomap.frameworks.request_wires import request_wires
from repomap.frameworks.shell import ShellResolver
from repomap.frameworks.templates import view_wires
from repomap.frameworks.wires import Strings, name_wires
from repomap.index.terms import parts
from repomap.languages.model import CALLABLE_KINDS
from repomap.languages.workspace import is_within
from repomap.resolve.edges import Confidence, Position
from repomap.resolve.nodes import EVERY_REQUEST, FOLLOWING_REDIRECTS, helper_hub, node_of, route_node, written_hub
from repomap.resolve.producers.owner import Owner
from repomap.resolve.producers.url_sources import UrlSources
from repomap.resolve.stages.facts import Mentions


def add_wires(owner: Owner, strings: Strings) -> tuple[list[Wire], Sequence[int]]:
    """Add the edges. Return the wires, and the lines of the requests that no route is known to serve."""
    project, targets, path = owner.project, owner.targets, owner.path
    shell = ShellResolver(project, targets)
    sources = UrlSources(project, owner.resolver)
    requests, unserved = request_wires(project, targets, sources, path, sources.calls_in(path), strings.named_routes)
    wires = [*requests, *name_wires(project, targets, path, strings), *shell.of_script(path)]
    wires += (*fixture_wires(project, path), *view_wires(project, targets, path))
    wires += set_up_wires(path, owner.outline.symbols) if owner.file.role == "test" else ()
    for entry in targets.entries_in(path):
        wires += shell.wires(path, entry.commands) if entry.handler.path == path else ()
        if entry.declared_at and entry.declared_at[0] == path:
            wires.append(Wire(*entry.declared_at, "name", *entry.handler))
    for wire in wires:
        (_add_request if wire.route else _add_wire)(owner, wire)
    if owner.file.role == "test":
        for line in (*unserved, *strings.making_requests, *(wire.line for wire in requests)):
            owner.add(owner.at(line)[0], EVERY_REQUEST, "convention", line)
        for line in strings.following_redirects:
            owner.add(owner.at(line)[0], FOLLOWING_REDIRECTS, "convention", line)
    return wires, unserved


def add_written_names(owner: Owner, mentions: Mentions) -> None:
    """Add the places where a template or a string spells the plain name of a member, a helper or a setting."""
    for name, line in mentions.in_templates.items():
        if name.startswith("."):
            _add_member_name(owner, name[1:], line, hooks.families_rendering(owner.path))
        else:
            owner.add(owner.at(line)[0], helper_hub(name), "written", line)
    for line, name in mentions.strings.quoted if owner.file.role == "code" and owner.rules.family else ():
        if len(parts(name)) > 1:  # as in a list of fields; one word alone tells nothing
            _add_member_name(owner, name, line, [owner.rules.family])
    for line, column, name in mentions.strings.settings:
        for entity, _, _ in owner.resolver.settings_named(name):
            owner.add(owner.at(line)[0], entity.node, "name", Position(line, column, len(name)))


def _add_member_name(owner: Owner, name: str, line: int, families: Sequence[str] | None) -> None:
    for family, named in owner.resolver.table.named_by_family(name).items():
        if family and (families is None or family in families):
            is_telling = len(named) == 1 and len(parts(name)) > 1
            confidence = Confidence.LIKELY if is_telling else Confidence.POSSIBLE
            owner.add(owner.at(line)[0], written_hub(family, name), "written", line, confidence)


def _add_wire(owner: Owner, wire: Wire) -> None:
    (source, unit), target = owner.at(wire.line), node_of(wire.target, wire.symbol)
    kind, confidence = str(wire.kind), Confidence.LIKELY
    if wire.kind == "fixture" or (wire.kind == "name" and wire.symbol):
        confidence = Confidence.RESOLVED  # by the runner's own rules, or by a whole dotted name
    if wire.kind == "name":
        text = owner.text(wire.line - 1, wire.line)
        if owner.file.role == "test" and hooks.replaces_what_it_names(text):
            kind = "mock"
        if owner.file.role == "code" and not (unit and unit.kind in CALLABLE_KINDS):  # a setting, which a server reads
            is_for_requests = wire.symbol and hooks.configures_requests(unit.name if unit else text)
            owner.add(EVERY_REQUEST, target, "implicit" if is_for_requests else "holder", wire.line)
    owner.add(source, target, kind, wire.line, confidence)


def _add_request(owner: Owner, wire: Wire) -> None:
    assert wire.route
    (source, unit), route = owner.at(wire.line), route_node(wire.route)
    confidence = Confidence.RESOLVED if wire.is_certain else Confidence.LIKELY
    if owner.file.role == "test":
        # A library's tests set up routes of their own, whose paths its examples also have.
        is_example = owner.project.files[wire.target].role == "example"
        is_foreign = is_example and not is_within(wire.path, example_folder(wire.target))
        owner.add(source, route, "holder" if is_foreign else "test request", wire.line, confidence)
        return
    owner.add(source, route, "link" if wire.is_link else "request", wire.line, confidence)
    text = owner.text(wire.line - 1, wire.line) if wire.is_link and unit and unit.kind in CALLABLE_KINDS else ""
    if hooks.redirects(text) or "return " in text:
        owner.add(source, route, "redirect" if hooks.redirects(text) else "returned address", wire.line)
