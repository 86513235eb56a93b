"""Write the graph of the saved files into the index, in one commit: here, or in a process of its own."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

from repomap.base.processes import detached, start_python
from repomap.index import database
from repomap.index.snapshot import Snapshot
from repomap.index.stored import Stored
from repomap.index.write_lock import Report, WriteLock
from repomap.resolve.steps import NO_STEP
from repomap.resolve.update import Update


def store_graph(lock: WriteLock, processes: int, report: Report) -> None:
    """Resolve what has changed since the graph was stored. The caller holds the lock."""
    snapshot = Snapshot(Stored(lock.file), {})
    try:
        if snapshot.stored.is_partial or snapshot.stored.is_resolved:
            return
        update = Update(snapshot, {})
        with lock.sealed(), closing(database.connect(lock.file, to_write=True)) as connection:
            update.up_to_routes(snapshot)
            connection.execute("BEGIN IMMEDIATE")
            for path, edges in update.edges(snapshot, processes, lock.publishing(report)):
                connection.execute("DELETE FROM edges WHERE path = ?", (path,))
                connection.executemany("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?)", edges)
            for stage, steps in update.steps.newer.items():
                gone = [(stage, path) for path, step in steps.items() if step == NO_STEP]
                connection.executemany("DELETE FROM steps WHERE stage = ? AND path = ?", gone)
                rows = ((stage, path, *step) for path, step in steps.items() if step != NO_STEP)
                connection.executemany("REPLACE INTO steps VALUES (?, ?, ?, ?)", rows)
            database.mark_changed(connection)
            database.mark_resolved(connection)
            connection.execute("COMMIT")
            snapshot.stored.close()  # its transaction would keep the log from being emptied
            database.checkpoint(connection, "TRUNCATE" if database.has_long_log(lock.file) else "PASSIVE")
    finally:
        snapshot.forget()
        snapshot.stored.close()


def store_graph_in_background(file: Path, processes: int) -> "subprocess.Popen[bytes]":
    """Start a process that stores the graph and then exits. In a thread, it would slow every question meanwhile."""
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return start_python(__name__, str(file), str(processes), cwd=file.parent, **quiet, **detached())


if __name__ == "__main__":
    with WriteLock(Path(sys.argv[1])).held() as own_lock:
        if own_lock.is_usable():
            store_graph(own_lock, int(sys.argv[2]), lambda *_: None)
