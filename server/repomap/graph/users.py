"""The main users of a definition, which go with a hit."""

from repomap.base.usage import Usage
from repomap.graph.references import usage_at
from repomap.index.outline import outline_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.resolve.current import graph_of
from repomap.resolve.edges import KINDS, Confidence, Edge
from repomap.resolve.nodes import node_of

_MOST_USERS = 4
_MOST_TESTS = 1  # unless there is little else


@per_snapshot
def main_users(snapshot: Snapshot, path: str, qualified_name: str) -> tuple[Usage, ...]:
    """Return one use for each of a few files, implementation first. A use that is only possible is left out."""
    if (symbol := outline_of(snapshot, path).named(qualified_name)) is None:
        return ()
    node, home = node_of(path, symbol), path.split("/")
    best: dict[str, Edge] = {}
    for _, edge in graph_of(snapshot).references([node]):
        is_inside = edge.source == node or edge.source.startswith(f"{node}.")
        is_use = KINDS[edge.kind].step or edge.kind == "registration"
        if is_use and edge.confidence >= Confidence.LIKELY and not is_inside:
            best[edge.path] = min(edge, best.get(edge.path, edge), key=_calls_first)

    def rank(user: str) -> tuple[object, ...]:
        shared = sum(mine == theirs for mine, theirs in zip(home[:-1], user.split("/"), strict=False))
        return snapshot.files[user].role != "code", -best[user].confidence, user == path, -shared, user

    ranked = sorted(best, key=rank)
    code = [user for user in ranked if snapshot.files[user].role != "test"][:_MOST_USERS]
    tests = [user for user in ranked if snapshot.files[user].role == "test"][: _MOST_TESTS + (not code)]
    users = (
        usage_at(snapshot, user, best[user].first, best[user].confidence) for user in [*code, *tests][:_MOST_USERS]
    )
    return tuple(sorted(users, key=lambda user: user.test))


def _calls_first(edge: Edge) -> tuple[object, ...]:
    return edge.kind not in ("call", "construction"), -edge.confidence, edge.packed_positions
