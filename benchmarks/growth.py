"""How the memory of a server and its worker grows over thousands of edits to a copy of a Python project."""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

from long_session import close_buffer, edit, open_buffer
from lsp_client import Server, stop_worker
from measuring import fresh_cache, resident_mb, worker_of

_EDITS_PER_SAVE = 5
_SAVES_PER_IMPACT = 5
_ROWS = 10


def edit_and_save(server: Server, path: str, original: str, number: int) -> None:
    """Type a function with a new name at the end of a file, with a question after each edit, and save it."""
    open_buffer(server, path, (server.root / path).read_text())
    for step in range(_EDITS_PER_SAVE):
        text = f'{original}\n\ndef step_{number}_{step}(order):\n    """Check order {number}."""\n    return order\n'
        edit(server, path, text)
        assert server.where(f"step_{number}_{step}")["found"]
    (server.root / path).write_text(text)
    close_buffer(server, path)
    server.where(f"where is order {number} checked")
    if number % _SAVES_PER_IMPACT == 0:
        server.request("repomap/impact", {"target": path, "seconds": 0})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="a cache folder that holds the compiled model")
    parser.add_argument("--edits", type=int, default=5_000)
    arguments = parser.parse_args()
    chance, saves = random.Random(1), arguments.edits // _EDITS_PER_SAVE
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(arguments.project, Path(scratch, "project"))
        cache = fresh_cache(Path(scratch), arguments.cache)
        originals = {file.relative_to(root).as_posix(): file.read_text() for file in sorted(root.rglob("*.py"))}
        with Server(root, cache) as server:
            server.request("repomap/where", {"query": "warm up", "wait": True})
            print("| Edits | Server, MB | Worker, MB |")
            for number in range(saves + 1):
                if number % (saves // _ROWS) == 0:
                    sizes = (resident_mb([pid]) for pid in (server.process.pid, worker_of(cache)))
                    print("| {:,} | {:.0f} | {:.0f} |".format(number * _EDITS_PER_SAVE, *sizes), flush=True)
                edit_and_save(server, *chance.choice(list(originals.items())), number)
        stop_worker(cache)


if __name__ == "__main__":
    main()
