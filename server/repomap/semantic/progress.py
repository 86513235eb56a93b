"""How far a workspace's vectors have come."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from repomap.semantic.order import Order
from repomap.semantic.records import read_record, write_record
from repomap.semantic.wire import PROTOCOL

State = Literal["starting", "embedding", "ready", "degraded"]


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


def store_progress(order: Order, progress: Progress) -> None:
    with suppress(OSError):  # it only serves `repomap status`
        write_record(_progress_file(order), asdict(replace(progress, computed=0)))


def stored_progress(order: Order) -> Progress | None:
    record = read_record(_progress_file(order))
    return progress_from_json(record) if record else None


def _progress_file(order: Order) -> Path:
    return order.folder / f"progress-v{PROTOCOL}-{order.model_tag}"
