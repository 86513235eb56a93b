"""The names of the graph's nodes. A name stays the same while the lines around its definition move.

A file is `PATH//` and a definition `PATH//QUALIFIED.NAME`. A hub has no path: it stands between many users and many
targets, so that N of each need 2N edges and not N × N.
"""

from repomap.frameworks.model import Route
from repomap.languages.model import Symbol

Node = str

_SEPARATOR = "//"  # no path holds it
_SUFFIX = "\t"  # what follows tells definitions of one name apart

EVERY_REQUEST = "//every request"
FOLLOWING_REDIRECTS = "//following redirects"


def file_node(path: str) -> Node:
    return path + _SEPARATOR


def definition_node(path: str, qualified_name: str, kind: str) -> Node:
    """Return the node that overloads share. A field has its own, since a method may have its name."""
    return f"{path}//{qualified_name}{_SUFFIX}" if kind == "property" else f"{path}//{qualified_name}"


def node_of(path: str, symbol: Symbol | None) -> Node:
    if symbol is None:
        return file_node(path)
    if is_unnamed(symbol):  # one that serves a contract has a label, so that its clients do not depend on its line
        return f"{path}//{symbol.qualified_name}{_SUFFIX}{symbol.route or symbol.start_line}"
    return definition_node(path, symbol.qualified_name, symbol.kind)


def is_unnamed(symbol: Symbol) -> bool:
    """Return whether a symbol was made up for lines that define no name, such as an inline handler or a job."""
    return symbol.kind == "function" and not symbol.signature


def path_of(node: Node) -> str:
    """Return a node's file, or "" for a hub."""
    return node.partition(_SEPARATOR)[0]


def name_of_node(node: Node) -> str:
    """Return a definition's qualified name, or "" for a file."""
    name = node.partition(_SEPARATOR)[2]
    return name.rpartition(_SUFFIX)[0] if _SUFFIX in name else name


def route_node(route: Route) -> Node:
    return f"//route {route.label} {route.path}"


def dispatch_hub(type_path: str, type_name: str, member: str) -> Node:
    """Return the hub between the calls of a member on a value of one type, and the overrides that they may run."""
    return f"//dispatch {member} {type_name} {type_path}"


def dispatched_name(hub: Node) -> str:
    """Return the member that a hub of dispatch stands for, as `Type.member`."""
    _, member, type_name, _ = hub.split(" ", 3)
    return f"{type_name}.{member}"


def unknown_hub(family: str, name: str) -> Node:
    """Return the hub of a name's uses that could not be resolved, in one family of languages."""
    return f"//unknown {name} {family}"


def written_hub(family: str, name: str) -> Node:
    """Return the hub between the members of one name and the templates and strings that spell it."""
    return f"//written {name} {family}"


def helper_hub(name: str) -> Node:
    """Return the hub between a template's tag or filter and the functions that are registered under its name."""
    return f"//helper {name}"


def offers_hub(path: str) -> Node:
    """Return the hub between a barrel's importers that may take anything, and the files that it passes on."""
    return f"//offers {path}"
