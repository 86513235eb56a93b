"""How far a workspace's vectors have come."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from repomap.base.errors import CacheError
from repomap.base.folders import INDEX_FILE
from repomap.index.passages import passage_keys
from repomap.semantic.order import Order
from repomap.semantic.records import read_record, write_record
from repomap.semantic.wire import PROTOCOL

State = Literal["starting", "embedding", "ready", "degraded"]

_KEY_PREFIX = 12


@dataclass(frozen=True)
class Progress:
    """`embedded` of `total` distinct texts have a vector; the running worker ran the model for `computed` of them."""

    state: State
    embedded: int = 0
    total: int = 0
    computed: int = 0
    model: str = ""
    backend: str = ""
    message: str = ""
    notices: tuple[str, ...] = ()


def progress_from_json(fields: dict[str, Any]) -> Progress:
    return replace(Progress(**fields), notices=tuple(fields["notices"]))


def snapshot(progress: Progress, keys: Iterable[str]) -> dict[str, Any]:
    """Progress with the keys that have a vector, so that it can be held against the index later."""
    return {"progress": asdict(progress), "keys": " ".join([key[:_KEY_PREFIX] for key in keys])}


def progress_now(order: Order, taken: dict[str, Any]) -> Progress:
    """What a snapshot amounts to for the index as it is now."""
    progress = progress_from_json(taken["progress"])
    if progress.state not in ("ready", "embedding"):
        return progress
    try:
        wanted = passage_keys(order.folder / INDEX_FILE)
    except CacheError:
        return replace(progress, state="starting", embedded=0, total=0)
    present = set(taken["keys"].split())
    embedded = sum(key[:_KEY_PREFIX] in present for key in wanted)
    state: State = "embedding" if embedded < len(wanted) else progress.state
    return replace(progress, state=state, embedded=embedded, total=len(wanted))


def store_snapshot(order: Order, progress: Progress, keys: Iterable[str]) -> None:
    with suppress(OSError):  # it only serves `repomap status`
        write_record(_snapshot_file(order), snapshot(replace(progress, computed=0), keys))


def stored_snapshot(order: Order) -> dict[str, Any] | None:
    return read_record(_snapshot_file(order))


def _snapshot_file(order: Order) -> Path:
    return order.folder / f"snapshot-v{PROTOCOL}-{order.model_tag}"
