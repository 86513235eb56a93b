"""The edges of the routes and entry points that a file declares, and of a view that a framework finds by its path."""

from repomap.frameworks import hooks
from repomap.frameworks.model import Route
from repomap.resolve.edges import Confidence
from repomap.resolve.nodes import EVERY_REQUEST, is_unnamed, node_of, route_node
from repomap.resolve.producers.owner import Owner
from repomap.resolve.stages.entries import run_by


def add_starts(owner: Owner) -> None:
    for route in owner.targets.routes_declared_in(owner.path):
        _add_route(owner, route)
    entries = [each for each in owner.targets.entries_in(owner.path) if each.handler.path == owner.path]
    by_name = {entry.name: entry for entry in entries}
    for entry in entries:
        node, symbol = node_of(*entry.handler), entry.handler.symbol
        for needed in (by_name[name].handler for name in entry.needs if by_name.get(name, entry) is not entry):
            kind = "job" if entry.kind == "workflow" else "needs"
            owner.add(node, node_of(*needed), kind, needed.symbol.name_line, Confidence.RESOLVED)
        unit = owner.outline.unit_at(symbol.start_line)
        if is_unnamed(symbol) or entry.kind == "main":  # what runs the code around it, or the file, runs it too
            holder = node_of(owner.path, unit) if unit and is_unnamed(symbol) else owner.node
            owner.add(holder, node, "implicit" if is_unnamed(symbol) else "holder", symbol.name_line)
    if rendering := hooks.rendered_by_convention(owner.path):
        _add_renderers(owner, *rendering)


def _add_route(owner: Owner, route: Route) -> None:
    node = route_node(route)
    for each in run_by(route):
        target = node_of(*each)
        owner.add(node, target, "handler" if each == route.handler else "middleware", route.line, Confidence.RESOLVED)
        if each.symbol.kind == "method":  # the request makes an instance of its type
            owner.add(node, target.rpartition(".")[0], "middleware", route.line)
    if not route.handler:
        owner.add(node, owner.node, "middleware", route.line)
    if not route.handler or route.handler.path != owner.path:  # the file sets the application up
        owner.add(EVERY_REQUEST, owner.node, "holder", route.line)


def _add_renderers(owner: Owner, controllers: list[str], action: str) -> None:
    for path in (each for each in controllers if each in owner.project.files):
        symbols = owner.project.symbols(path)
        named = [each for each in symbols if each.name == action] or [each for each in symbols if each.kind == "class"]
        for symbol in named:
            owner.add(node_of(path, symbol), owner.node, "convention", 1)
        return
    owner.add(EVERY_REQUEST, owner.node, "implicit", 1)  # a layout, or a partial that any page may hold
