"""Compare every row of the file with the code."""

from repomap.descriptions.placing import Placed, Placer
from repomap.descriptions.results import Description, Descriptions
from repomap.descriptions.rows import Table
from repomap.files.roles import DESCRIPTIONS_FILE
from repomap.index.snapshot import Snapshot


def survey(snapshot: Snapshot, table: Table) -> Descriptions:
    rows = sorted(set(table.rows))
    placer, stale, gone = Placer(snapshot, rows), [], []
    for row in rows:
        if (placed := placer.place(row)) and placed.is_stale:
            stale.append(_description(snapshot, placed))
        elif placer.is_gone(row):
            gone.append(Description(row.path, 0, row.name, row.sentence))
    return Descriptions(DESCRIPTIONS_FILE, len(rows), tuple(stale), tuple(gone), tuple(table.bad_rows))


def _description(snapshot: Snapshot, placed: Placed) -> Description:
    row, subject = placed
    location = snapshot.location(subject.path, line) if (line := subject.line_of(row)) else None
    return Description(subject.path, line, subject.name, row.sentence, location)
