"""What a client asks the worker to keep up to date."""

import hashlib
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any

from repomap.base.folders import workspace_folder
from repomap.base.settings import Endpoint, Settings


@dataclass(frozen=True)
class EmbeddingJob:
    """One workspace, embedded by one model: a name, a folder or an endpoint."""

    folder: Path
    model: str | Endpoint
    team: Endpoint | None = None
    finish: bool = False

    @classmethod
    def of(cls, settings: Settings, root: Path, *, finish: bool = False) -> "EmbeddingJob":
        folder = workspace_folder(settings.cache_dir.resolve(), root)
        return cls(folder, settings.embedding or settings.model, settings.team, finish)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "EmbeddingJob":
        model = fields["model"] if isinstance(fields["model"], str) else Endpoint(**fields["model"])
        team = Endpoint(**fields["team"]) if fields["team"] else None
        return cls(Path(fields["folder"]), model, team, fields["finish"])

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "folder": str(self.folder)}

    @property
    def model_name(self) -> str:
        return self.model if isinstance(self.model, str) else self.model.model

    @property
    def by_table(self) -> bool:
        """Whether passages go through a table of words, unless there is a GPU. A team shares the model's own."""
        return isinstance(self.model, str) and self.team is None

    @property
    def model_tag(self) -> str:
        """Return a short hash of the model setting, for file names."""
        setting = self.model if isinstance(self.model, str) else astuple(self.model)
        if isinstance(setting, tuple) and not any(setting[4:]):  # the names of files from before there were prefixes
            setting = setting[:4]
        return hashlib.blake2b(f"{setting!a}{'table' * self.by_table}".encode(), digest_size=6).hexdigest()
