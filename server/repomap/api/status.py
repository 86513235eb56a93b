"""How far the index has come, and what it holds."""

import contextlib
import itertools
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from repomap.files import skips
from repomap.index.stored import Stored
from repomap.resolve.stages.entries import ROUTES, WHOLE_WORKSPACE
from repomap.resolve.steps import Steps
from repomap.search.results import State

_MOST_NAMED = 20
_MOST_WARNINGS = 200


@dataclass(frozen=True, slots=True)
class Activity:
    """The state, and the progress of the work that it names."""

    state: State
    message: str = ""
    done: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class Inventory:
    files_by_extension: Mapping[str, int] = field(default_factory=dict)
    symbols_by_kind: Mapping[str, int] = field(default_factory=dict)
    skipped: Mapping[str, int] = field(default_factory=dict)
    skipped_paths: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    unparsed: Mapping[str, str] = field(default_factory=dict)
    warnings: Mapping[str, str] = field(default_factory=dict)
    warning_count: int = 0
    masked: int = 0
    masked_files: Mapping[str, int] = field(default_factory=dict)
    chunks: int = 0
    embeddable: int = 0


@dataclass(frozen=True, slots=True)
class Status:
    state: State
    message: str
    done: int  # of `total`: files while indexing, vectors while embedding
    total: int
    root: str
    version: str
    schema_version: int
    cache_dir: str
    cache_bytes: int
    model: str
    backend: str
    files: int
    files_by_extension: Mapping[str, int]
    symbols: int
    symbols_by_kind: Mapping[str, int]
    skipped: Mapping[str, int]  # by reason; a skipped folder counts once
    skipped_paths: Mapping[str, tuple[str, ...]]  # the first few for each reason, and every secret
    unparsed: Mapping[str, str]  # files searched as plain text, and why
    chunks: int
    embeddable: int
    embedded: int
    embedded_share: float
    computed: int  # vectors that the running worker ran the model for
    notices: tuple[str, ...]
    ids: Mapping[str, int] = field(default_factory=dict)  # "declared", "tested", "untested"; empty until counted
    untested_ids: tuple[str, ...] = ()
    warnings: Mapping[str, str] = field(default_factory=dict)  # the first files that may have been misread, and why
    warning_count: int = 0
    masked: int = 0  # credentials that are hidden in indexed files
    masked_files: Mapping[str, int] = field(default_factory=dict)  # each file that has any, with their number


def take_inventory(stored: Stored) -> Inventory:
    extensions = Counter(map(_extension, stored.files))
    by_reason: dict[str, list[str]] = {}
    for path, reason in stored.skipped.items():
        by_reason.setdefault(reason, []).append(path)
    chunks, embeddable, _ = stored.totals
    routes = Steps(stored, {}).value(ROUTES, WHOLE_WORKSPACE)
    gaps = {path: f"routes may be missing at line {line}: {why}" for path, line, why in routes.gaps} if routes else {}
    warnings, masked = gaps | dict(stored.warnings()), stored.masked()
    return Inventory(
        files_by_extension=dict(extensions.most_common()),
        symbols_by_kind=stored.symbol_counts(),
        skipped={reason: len(paths) for reason, paths in sorted(by_reason.items())},
        skipped_paths={
            reason: tuple(paths if reason == skips.SECRET else paths[:_MOST_NAMED])
            for reason, paths in sorted(by_reason.items())
        },
        unparsed=stored.unparsed(),
        warnings=dict(itertools.islice(warnings.items(), _MOST_WARNINGS)),
        warning_count=len(warnings),
        masked=sum(masked.values()),
        masked_files=masked,
        chunks=chunks,
        embeddable=embeddable,
    )


def _extension(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].lstrip(".").rpartition(".")
    return f".{ending.lower()}" if dot else "(none)"


def folder_bytes(folder: Path, *, with_subfolders: bool = True) -> int:
    total = 0
    for parent, _, names in itertools.islice(os.walk(folder), None if with_subfolders else 1):
        for name in names:
            with contextlib.suppress(OSError):  # a writer may have just removed it
                total += os.lstat(os.path.join(parent, name)).st_size
    return total
