"""Check, import and write a workspace's descriptions."""

import dataclasses
from collections.abc import Sequence

from repomap.api.session import Session
from repomap.descriptions import store
from repomap.descriptions.importing import read_rows
from repomap.descriptions.results import Descriptions
from repomap.descriptions.rows import Row
from repomap.descriptions.survey import survey
from repomap.files.roles import DESCRIPTIONS_FILE


def import_rows(session: Session, text: str) -> Descriptions:
    rows, bad_rows = session.answer(
        lambda snapshot: read_rows(snapshot, text, session.relative), lambda both: [row.path for row in both[0]]
    )
    _store(session, rows)
    surveyed = session.answer(lambda snapshot: survey(snapshot, store.read_table(session.root)))
    return dataclasses.replace(surveyed, written=len(set(rows)), bad_rows=tuple(bad_rows))


def _store(session: Session, rows: Sequence[Row]) -> None:
    session.answer(
        lambda snapshot: store.update(session.root, session.index.folder / "descriptions.lock", snapshot, rows)
    )
    if session.updater:
        session.updater.notice([DESCRIPTIONS_FILE])
