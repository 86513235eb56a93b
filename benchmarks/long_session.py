"""Measure a server through an editor's day on Django: cancelled requests, keystrokes, busy files and a checkout.

It works on a copy, by words only, and without jedi. CPU seconds are the server's own, so other load matters little.
"""

import argparse
import itertools
import os
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil

from lsp_client import REPOMAP_SERVER, Server

FILE = "django/utils/timezone.py"
DEEP = {"depth": 32, "seconds": 0}
SYMBOLS = ["django.utils.timezone.now", "django.db.models.base.Model", "django.utils.functional.cached_property"]
QUESTIONS = {
    "diagram": ("workspace/executeCommand", {"command": "repomap.diagram", "arguments": [{}]}),
    "impact": ("repomap/impact", {"target": FILE, "seconds": 0}),
}
KEYS: dict[str, Callable[[str, int], str]] = {  # each gives a text after the key has been pressed so many times
    "a letter of a comment": lambda text, count: f"{text}# {'x' * count}\n",
    "a letter of a new function's name": lambda text, count: f"{text}def {'x' * count}(): ...\n",
    "a letter of a new import": lambda text, count: f"from django.utils.text import {'x' * count}\n{text}",
    "Enter": lambda text, count: "\n" * count + text,
}
_SIZES = (1, 100, 300, 1_000, 10_000)  # in lines
_FILES_OF_A_SIZE = 8
_KEYSTROKES = 40  # CPU time is counted in ticks of 10 ms
_versions = itertools.count(2)


def cpu_seconds(server: Server) -> float:
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def cost(server: Server, action: Callable[[], object]) -> float:
    before = cpu_seconds(server)
    action()
    return cpu_seconds(server) - before


def wait_until_idle(server: Server) -> None:
    while cost(server, lambda: time.sleep(1)) > 0.05:
        pass


def open_buffer(server: Server, path: str, text: str) -> None:
    document = {"uri": (server.root / path).as_uri(), "languageId": "", "version": 1, "text": text}
    server.notify("textDocument/didOpen", {"textDocument": document})


def edit(server: Server, path: str, text: str) -> None:
    document = {"uri": (server.root / path).as_uri(), "version": next(_versions)}
    server.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})


def close_buffer(server: Server, path: str) -> None:
    server.notify("textDocument/didClose", {"textDocument": {"uri": (server.root / path).as_uri()}})


def cancelling(server: Server) -> None:
    """Print how long work goes on after a cancel: the CPU time that the server uses from then on."""
    after, text = [], (server.root / FILE).read_text()
    open_buffer(server, FILE, text)
    for number in range(20):
        edit(server, FILE, f"import django.urls as name{number}\n{text}")  # so that less is remembered
        request = server.begin("repomap/impact", {"target": SYMBOLS[number % len(SYMBOLS)], **DEEP})
        time.sleep(0.3)
        server.notify("$/cancelRequest", {"id": request})
        after.append(cost(server, lambda: wait_until_idle(server)))
    close_buffer(server, FILE)
    print(f"CPU after a cancel: median {median(after):.2f} s, most {max(after):.2f} s")
    print(f"cancels that cost over 0.3 s: {[turn for turn, used in enumerate(after, 1) if used > 0.3]} of 20")


def after_keystrokes(server: Server, path: str, key: str, question: str, count: int) -> tuple[float, float]:
    """Return the milliseconds that a question takes right after a keystroke in a file, and when it is repeated."""

    def ask() -> None:
        server.request(*QUESTIONS[question])

    text = (server.root / path).read_text() if (server.root / path).exists() else ""
    open_buffer(server, path, KEYS[key](text, 1))
    ask()
    typed = plain = 0.0
    for number in range(2, count + 2):
        edit(server, path, KEYS[key](text, number))
        typed += cost(server, ask)
        plain += cost(server, ask)
    close_buffer(server, path)
    return 1000 * typed / count, 1000 * plain / count


def keystrokes(server: Server) -> None:
    for path, key in (*((FILE, key) for key in KEYS), ("notes.txt", "a letter of a comment")):
        for question in QUESTIONS:
            typed, plain = after_keystrokes(server, path, key, question, _KEYSTROKES)
            print(f"{question} after {key} in {path}: {typed:.0f} ms against {plain:.0f}: {typed / plain:.1f}")


def keystrokes_anywhere(server: Server) -> None:
    """Print the cost after Enter in Python files of each size, which are drawn at random."""
    lines = {file: file.read_bytes().count(b"\n") for file in sorted(server.root.rglob("*.py"))}
    for least, most in itertools.pairwise(_SIZES):
        files = [file.relative_to(server.root).as_posix() for file, count in lines.items() if least <= count < most]
        for question in QUESTIONS:
            sample = random.Random(0).sample(files, _FILES_OF_A_SIZE)
            costs = [after_keystrokes(server, path, "Enter", question, _KEYSTROKES // 4) for path in sample]
            ratios = [typed / plain for typed, plain in costs]
            print(
                f"{question} after Enter in files of {least} to {most} lines ({len(files)} in all): "
                f"median {median(ratios):.1f}, most {max(ratios):.1f}; {max(typed for typed, _ in costs):.0f} ms"
            )


def busy_files(server: Server) -> None:
    def append(name: str, seconds: int) -> None:
        for _ in range(20 * seconds):
            with (server.root / name).open("a") as file:
                file.write("another line\n")
            time.sleep(0.05)

    for kind, name in (("an ignored", "debug.log"), ("an indexed", "journal.txt")):
        append(name, 5)
        started = time.monotonic()
        used = cost(server, lambda name=name: append(name, 60))
        print(f"20 writes a second to {kind} file: {used / (time.monotonic() - started):.1%} of a core")


def comments(server: Server) -> None:
    open_buffer(server, "comments.py", "x = 1\n" + "# a line that is commented out\n" * 6000)
    print(f"a question with a new buffer of 6,000 comments: {cost(server, lambda: server.where('time zone')):.2f} s")
    close_buffer(server, "comments.py")


def checkout(server: Server) -> None:
    for file in sorted(server.root.rglob("*.py"))[:2000]:
        file.write_bytes(b"# changed\n" + file.read_bytes())
    for turn in ("first", "second"):
        started = time.monotonic()
        server.where("get_current_timezone")
        print(f"the {turn} question after 2,000 files change: {time.monotonic() - started:.1f} s by the clock")
    server.wait_for("ready", "embedding")


def main() -> None:
    steps = {
        step.__name__: step for step in (cancelling, keystrokes, keystrokes_anywhere, busy_files, comments, checkout)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", type=Path)
    parser.add_argument("--server", default=REPOMAP_SERVER, help="the command of another version, to compare")
    parser.add_argument("--only", nargs="+", choices=steps, default=list(steps))
    arguments = parser.parse_args()
    os.environ["REPOMAP_WORDS_ONLY"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(arguments.django, Path(scratch, "django"), symlinks=True)
        with (root / ".gitignore").open("a") as ignores:
            ignores.write("\n*.log\n")
        with Server(root, Path(scratch, "cache"), arguments.server) as server:
            server.wait_for("ready", "embedding", "degraded")
            for name in arguments.only:
                wait_until_idle(server)
                steps[name](server)


if __name__ == "__main__":
    main()
