"""Do the main job once on this system, from an empty cache, and stop at the first step that fails."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from lsp_client import Server

FILES = {
    "shop/images.py": "def make_thumbnail(photo, width):\n    return photo.resize(width)\n",
    "shop/views.py": "from shop.images import make_thumbnail\n\ndef upload(photo):\n    make_thumbnail(photo, 64)\n",
    "données/支払.py": "def refund(order): ...\n",
}
_TIMEOUT_SECONDS = 900
_EVENT_SECONDS = 20  # below the minute after which all files are looked at anyway


def repomap(root: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "repomap", *arguments]
    done = subprocess.run(
        command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=_TIMEOUT_SECONDS
    )
    return done.stdout + done.stderr


def check(step: str, wanted: str, answer: Callable[[], object], seconds: float = 0) -> None:
    started = time.monotonic()
    while wanted not in (found := str(answer())):
        if time.monotonic() - started > seconds:
            sys.exit(f"FAILED {step}: {wanted!a} is not in {found!a}")
        time.sleep(0.1)
    print(f"ok {step} ({time.monotonic() - started:.1f} s)", flush=True)


def check_commands(root: Path) -> None:
    check("by words, piped", "支払.py:1", lambda: repomap(root, "where", "--words-only", "refund"))
    check("references, with jedi", "views.py:4", lambda: repomap(root, "references", "make_thumbnail"))
    for step in ("by meaning, compiling the model", "by meaning, reopened"):
        check(step, "make_thumbnail", lambda: repomap(root, "where", "--wait", "shrinking pictures").split("\n")[0])
        repomap(root, "stop")


def check_server(root: Path, cache: Path) -> None:
    with Server(root, cache, f"'{sys.executable}' -m repomap lsp") as server:
        server.wait_for("ready")
        (root / "shop/mail.py").write_text("def send_letter(): ...\n")
        check("a new file", "shop/mail.py", lambda: server.symbols("send_letter"), _EVENT_SECONDS)
        (root / "shop").rename(root / "store")
        check("a renamed folder", "store/mail.py", lambda: server.symbols("send_letter"), _EVENT_SECONDS)
        check("a rebuild while it is open", "ready", lambda: repomap(root, "index", "--force"))
        check("the server after that", "store/mail.py", lambda: server.symbols("send_letter"))


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root, cache = Path(scratch, "project"), Path(scratch, "José", "cache")
        os.environ["REPOMAP_CACHE_DIR"] = str(cache)
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        try:
            check_commands(root)
            check_server(root, cache)
        finally:
            repomap(root, "stop")
    print(f"Every step passed on {sys.platform}.")


if __name__ == "__main__":
    main()
