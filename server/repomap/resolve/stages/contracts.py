"""The calls that a file makes through contracts, and the handlers of the routes that a contract declares.

Finding the calls reads the text of other files, such as the one that makes the client. As a stage of its own, it has
a file resolved again only if they turn out differently.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from repomap.frameworks.model import Defined, EntryPoint, Project
from repomap.languages.workspace import closest
from repomap.resolve.lookups import Lookups, group_key
from repomap.resolve.steps import Stage

if TYPE_CHECKING:  # a question that finds the graph fresh loads no rules
    from repomap.frameworks.contracts.technology import ClientCall

CLIENT_CALLS: Stage[list["ClientCall"]] = Stage("client calls")


def handler_behind(project: Project, lookups: Lookups, entries: Iterable[EntryPoint], annotated: Defined) -> Defined:
    """Return what serves the route in an annotation. In a `.proto` file, that is the method's implementation."""
    if not annotated.path.endswith(".proto"):
        return annotated
    lookups.noted.add(group_key("entry named", name := annotated.symbol.qualified_name))
    serving = [each for each in entries if (each.kind, each.name) == ("rpc", name)]
    serving = [each for each in serving if each.tool == "grpc"] or serving  # a gateway calls the gRPC server
    for path in closest(annotated.path, (each.handler.path for each in serving)):
        project.symbols(path)  # notes that the route rests on the handler's lines
        return next(each.handler for each in serving if each.handler.path == path)
    return annotated
