"""What preparing a model leaves in the cache: a folder with a manifest, and the compiled files if there are any."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from repomap.semantic.models.embedder import identity_of
from repomap.semantic.models.folders import FORMAT, MANIFEST_FILE
from repomap.semantic.models.source import stamp
from repomap.semantic.records import checksums, read_record, write_record

GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"


@dataclass(frozen=True)
class Manifest:
    """The description of a prepared model. With no `files`, the original runs: on a GPU, or because of `problem`."""

    source: str
    stamp: str
    digest: str
    files: dict[str, str] = field(default_factory=dict)
    query_prompt: str = ""
    passage_prompt: str = ""
    parity: float = 0.0
    problem: str = ""

    @property
    def identity(self) -> str:
        return local_identity(self.digest, compiled=bool(self.files))

    def write(self, folder: Path) -> None:
        write_record(folder / MANIFEST_FILE, asdict(self))


def local_identity(digest: str, compiled: bool) -> str:
    return identity_of(digest, f"int8-v{FORMAT}" if compiled else "float32")


def read_manifest(folder: Path) -> Manifest | None:
    """Return the manifest, or None if it or a compiled file is missing or damaged."""
    record = read_record(folder / MANIFEST_FILE)
    return Manifest(**record) if record and checksums(folder, record["files"]) == record["files"] else None


def is_current(manifest: Manifest, name: str) -> bool:
    """Return whether the prepared model matches its source. A compiled one from the hub always does."""
    return (bool(manifest.files) and not Path(name).is_absolute()) or stamp(Path(manifest.source)) == manifest.stamp
