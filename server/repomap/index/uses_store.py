"""The stored uses of each saved file."""

from repomap import languages
from repomap.index.analysis import File
from repomap.index.fact_store import FactStore
from repomap.index.parse_worker import UsesJob
from repomap.languages.uses.facts import FileUses, from_bytes


class UsesStore(FactStore[FileUses]):
    def _version(self) -> str:
        return languages.parser_fingerprint()

    def _variant(self, file: File) -> str:
        return file.language

    def _job(self, file: File, text: str) -> UsesJob:
        return UsesJob(file.path, file.language, text)

    def _decoded(self, data: bytes) -> FileUses:
        return from_bytes(data)
