"""The main users of a definition, quickly enough to go with every answer."""

from repomap.base.usage import Usage
from repomap.index.snapshot import Snapshot


def main_users(snapshot: Snapshot, path: str, qualified_name: str) -> tuple[Usage, ...]:
    return ()
