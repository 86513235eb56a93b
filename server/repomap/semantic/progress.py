"""How far a workspace's vectors have come."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from repomap.base.errors import CacheError
from repomap.base.folders import INDEX_FILE
from repomap.index.passages import passage_keys
from repomap.semantic.job import EmbeddingJob
from repomap.semantic.records import read_record, write_record

State = Literal["starting", "embedding", "ready", "degraded"]

EMBEDDING_DESCRIPTIONS = "Embedding descriptions"  # the message once every passage has its vector

_RECORD_VERSION = 1
_KEY_PREFIX = 12


@dataclass(frozen=True)
class Progress:
    """The state of a job: `embedded` of `total` distinct texts have a vector, `computed` by the running worker."""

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


def progress_record(progress: Progress, keys: Iterable[str]) -> dict[str, Any]:
    """Return the progress with the keys that have a vector, to be compared with the index later."""
    return {"progress": asdict(progress), "keys": " ".join([key[:_KEY_PREFIX] for key in keys])}


def progress_now(job: EmbeddingJob, record: dict[str, Any]) -> Progress:
    """Return the recorded progress, counted again for the index as it is now."""
    progress = progress_from_json(record["progress"])
    if progress.state not in ("ready", "embedding"):
        return progress
    try:
        wanted = passage_keys(job.folder / INDEX_FILE)
    except CacheError:
        return replace(progress, state="starting", embedded=0, total=0)
    present = set(record["keys"].split())
    embedded = sum(key[:_KEY_PREFIX] in present for key in wanted)
    state: State = "embedding" if embedded < len(wanted) else progress.state
    return replace(progress, state=state, embedded=embedded, total=len(wanted))


def store_progress(job: EmbeddingJob, progress: Progress, keys: Iterable[str]) -> None:
    with suppress(OSError):  # it only serves `repomap status`
        write_record(_progress_file(job), progress_record(replace(progress, computed=0), keys))


def stored_progress(job: EmbeddingJob) -> dict[str, Any] | None:
    return read_record(_progress_file(job))


def _progress_file(job: EmbeddingJob) -> Path:
    return job.folder / f"snapshot-v{_RECORD_VERSION}-{job.model_tag}"
