"""Short, distinct names for nodes."""

from collections import Counter
from collections.abc import Iterable

from repomap.graph.diagram.folders import Folders
from repomap.graph.diagram.grouping import Node
from repomap.languages.workspace import is_within

_COMFORTABLE = 28
_LONGEST = 48


def labels_of(nodes: Iterable[Node], frame: str, folders: Folders) -> dict[Node, str]:
    """Return each node's label. Inside `frame`, whose box bears its name, they start from there."""
    full = {node: _relative(node, frame) for node in nodes}
    short = {node: shortened(label) for node, label in full.items()}
    for node, label in full.items():
        if node.kind == "folder" and len(label) > _COMFORTABLE:  # of app/src/test/java/com/acme, the start says more
            start = Node(folders.outermost(node.path), "folder")
            short[node] = shortened(_relative(start, frame))
    uses = Counter(short.values())
    labels = {node: _cut(full[node] if uses[label] > 1 else label) for node, label in short.items()}
    uses = Counter(labels.values())
    return {node: _cut(node.path or label) if uses[label] > 1 else label for node, label in labels.items()}


def shortened(path: str) -> str:
    first, *rest = path.split("/")
    kept = len(rest)
    while kept > 1 + path.endswith("/*") and len("/".join([first, *rest[-kept:]])) > _COMFORTABLE:
        kept -= 1
    return path if kept == len(rest) else "/".join([first, "…", *rest[-kept:]])


def is_framed(node: Node, frame: str) -> bool:
    return bool(frame) and (is_within(node.path, frame) or node == (frame, "rest"))


def _relative(node: Node, frame: str) -> str:
    if not node.path:
        return "top folder"
    path = f"{node.path}/*" if node.kind == "rest" else node.path
    if node == (frame, "rest") and frame:
        return f"{frame.rpartition('/')[2]}/*"
    return path[len(frame) + 1 :] if is_framed(node, frame) else path


def _cut(label: str) -> str:
    half = _LONGEST // 2
    return label if len(label) <= _LONGEST else f"{label[: half - 1]}…{label[-half:]}"
