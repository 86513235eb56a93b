"""The stage before the edges: the selectors, components and helpers that each file exposes to templates."""

from collections.abc import Sequence

from repomap.frameworks.markup.model import Exposed
from repomap.resolve.lookups import group_key
from repomap.resolve.steps import Offers, Stage


def _offers(path: str, exposed: Sequence[Exposed]) -> Offers:
    return ((group_key(f"exposed {each.group}", each.name), each) for each in exposed)


EXPOSURES = Stage("exposures", _offers)
