"""The stored strings of each saved file that may be URLs, names or paths."""

import pickle
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from repomap import frameworks
from repomap.files.reading import digest_of
from repomap.index.analysis import File
from repomap.index.fact_store import FactStore

if TYPE_CHECKING:
    from repomap.frameworks.wires import Strings


class StringsJob(NamedTuple):
    path: str
    text: str

    @property
    def size(self) -> int:
        return len(self.text) // 4  # it takes about a quarter as long as a parse

    def run(self, root: Path) -> bytes:
        from repomap.frameworks.wires import strings_in

        return zlib.compress(pickle.dumps(strings_in(self.path, self.text), pickle.HIGHEST_PROTOCOL), 1)

    def without_parsing(self) -> "StringsJob":
        return self._replace(text="")


class StringsStore(FactStore["Strings"]):
    def _version(self) -> str:
        """Return a hash of the modules that find strings, so that no change to a pattern can be forgotten."""
        sources = sorted(Path(frameworks.__file__).parent.glob("*.py"))
        return digest_of("".join(source.read_text("utf-8") for source in sources))[:16]

    def _variant(self, file: File) -> str:
        return digest_of(file.path)[:16]

    def _job(self, file: File, text: str) -> StringsJob:
        return StringsJob(file.path, text)

    def _decoded(self, data: bytes) -> "Strings":
        return cast("Strings", pickle.loads(zlib.decompress(data)))
