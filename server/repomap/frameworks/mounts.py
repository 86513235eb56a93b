"""Where each router ends up: the walk from the applications down through their mounts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from repomap.frameworks.evaluation import Evaluator
from repomap.frameworks.model import UNKNOWN_PART
from repomap.frameworks.values import Mount, Origin, Router, Value

_MOST_REPEATS = 100_000  # of routes and mounts whose router is mounted again; mounts in mounts can multiply


class Placed(NamedTuple):
    """A router, with what those above it add."""

    router: Router
    prefix: str
    name_prefix: str
    middleware: tuple[Value, ...] = ()
    above: tuple[Router, ...] = ()
    mounts: tuple[Mount, ...] = ()  # that lead to it


def joined(prefix: str, url: str, *, keeps_trailing_slash: bool = False) -> str:
    if not url or (url == "/" and not keeps_trailing_slash):
        return prefix or "/"
    return f"{prefix.rstrip('/')}/{url.lstrip('/')}"


def is_live(evaluator: Evaluator, origin: Origin) -> bool:
    return evaluator.called.isdisjoint(origin)


def placed_routers(evaluator: Evaluator) -> Iterator[Placed]:
    routers = list(evaluator.routers)
    mounts = {router: [each for each in router.mounts if is_live(evaluator, each.origin)] for router in routers}
    ahead = list(_roots(mounts))
    reached: set[Router] = set()
    repeats = 0
    ahead.reverse()
    while ahead:
        place = ahead.pop()
        yield place
        above = (*place.above, place.router)
        for mount in reversed(mounts[place.router]):
            child = mount.child
            if child in above:
                continue
            repeats += len(child.routes) + len(child.mounts) if child in reached else 0
            if child in reached and repeats > _MOST_REPEATS:
                cause = f"mounts repeat over {_MOST_REPEATS:,} routes"
                evaluator.budget.note_gap(cause, (mount.path, mount.line))
                continue
            reached.add(child)
            prefix = joined(joined(place.prefix, mount.prefix), "" if mount.replaces_prefix else child.prefix)
            middleware, names = (*place.middleware, *mount.middleware), place.name_prefix + child.name_prefix
            ahead.append(Placed(child, prefix, names, middleware, above, (*place.mounts, mount)))


def _roots(mounts: Mapping[Router, Sequence[Mount]]) -> Iterator[Placed]:
    """Yield the routers that nothing is seen to mount. One that a mount of something unknown may mean gets `…`."""
    mounted = {mount.child for router, group in mounts.items() for mount in group if mount.child is not router}
    blind = [mount for group in mounts.values() for mount in group if mount.child.is_unknown]
    for router in (each for each in mounts if each not in mounted and not each.needs_mount):
        may_mount = [each for each in blind if each.child.framework is router.framework] if router.part_in else []
        is_adrift = may_mount and all(each.path != router.part_in for each in may_mount)
        is_adrift = is_adrift and not any(each.is_unknown for each in _below(router, mounts))
        yield Placed(router, joined(f"/{UNKNOWN_PART}" if is_adrift else "", router.prefix), router.name_prefix)


def _below(router: Router, mounts: Mapping[Router, Sequence[Mount]]) -> set[Router]:
    found, ahead = {router}, [router]
    while ahead:
        children = {mount.child for mount in mounts[ahead.pop()]} - found
        found |= children
        ahead += children
    return found
