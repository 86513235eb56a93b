"""index, status, stop and lsp."""

import gc
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from repomap.cli.commands import ERROR, FINE, Commands, Invocation

if TYPE_CHECKING:
    from repomap.api.status import Status

_MOST_COUNTS = 10
_STATE_STYLES = {"ready": "bold green", "degraded": "bold yellow", "failed": "bold red"}


def register(commands: Commands) -> None:
    index = commands.add("index", _index, "build the index, and wait until it is ready")
    index.add_argument("--force", action="store_true", help="start from nothing; vectors are still reused")
    index.add_argument("--push", action="store_true", help="then upload the vectors to the team's store")
    commands.add("status", _status, "show what is indexed, what is skipped and why")
    commands.add("stop", _stop, "stop the background processes")
    lsp = commands.add("lsp", _lsp, "run the language server on standard input and output", reports=False)
    lsp.add_argument("--stdio", action="store_true", help="accepted for clients that pass it")


def size_text(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} KB"


def print_status(invocation: Invocation, status: "Status") -> None:
    def row(label: str, text: str, style: str = "") -> None:
        invocation.terminal.line((f"{label:<10}", "dim"), (text, style))

    row("Workspace", status.root)
    row("State", f"{status.state}{': ' if status.message else ''}{status.message}", _STATE_STYLES.get(status.state, ""))
    row("Files", _counts(status.files, status.files_by_extension))
    row("Symbols", _counts(status.symbols, status.symbols_by_kind))
    row(
        "Chunks",
        f"{status.chunks:,}; {status.embedded:,} of {status.embeddable:,} embedded ({status.embedded_share:.0%})",
    )
    if status.ids.get("declared"):
        untested = f": {', '.join(status.untested_ids[:_MOST_COUNTS])}" if status.untested_ids else ""
        more = ", …" if len(status.untested_ids) > _MOST_COUNTS else ""
        row(
            "IDs", "{declared:,}; {tested:,} with a test, {untested:,} without".format_map(status.ids) + untested + more
        )
    row("Model", f"{status.model}{f' ({status.backend})' if status.backend else ''}")
    row("Cache", f"{status.cache_dir} ({size_text(status.cache_bytes)}, schema {status.schema_version})")
    for at, (reason, count) in enumerate(status.skipped.items()):
        named = status.skipped_paths[reason][: None if reason == "secret" else 3]
        row("" if at else "Skipped", f"{reason} {count:,}: {', '.join(named)}{', …' if count > len(named) else ''}")
    if status.masked:
        row("Masked", _counts(status.masked, status.masked_files))
    for at, (path, problem) in enumerate(status.unparsed.items()):
        row("" if at else "Unparsed", f"{path}: {problem}")
    for at, (path, warning) in enumerate(list(status.warnings.items())[:_MOST_COUNTS]):
        row("" if at else "Warnings", f"{path}: {warning}")
    if status.warning_count > _MOST_COUNTS:
        row("", f"and {status.warning_count - _MOST_COUNTS:,} more files; `--json` lists {len(status.warnings)}")
    for notice in status.notices:
        row("Notice", notice, "yellow")


def _index(invocation: Invocation) -> int:
    status = invocation.repo.index(force=invocation.arguments.force)
    if invocation.arguments.push:
        invocation.terminal.note(f"Pushed {invocation.repo.push():,} vectors to the team's store.")
    if not invocation.print_json(status):
        print_status(invocation, status)
    if status.state != "ready":
        invocation.terminal.error(status.message)
    return FINE if status.state == "ready" else ERROR


def _status(invocation: Invocation) -> int:
    status = invocation.repo.status()
    if not invocation.print_json(status):
        print_status(invocation, status)
    return FINE


def _stop(invocation: Invocation) -> int:
    from repomap.semantic import stop_worker

    stopped = stop_worker(invocation.settings)
    if not invocation.print_json({"stopped": stopped}):
        invocation.terminal.line("The worker has stopped." if stopped else "No worker is running.")
    return FINE


def _lsp(invocation: Invocation) -> int:
    gc.disable()  # lsprotocol makes thousands of classes, none of them garbage
    from repomap.lsp.server import serve

    gc.freeze()
    gc.set_threshold(20_000, 10)
    gc.enable()
    serve(Path(invocation.arguments.root).absolute())


def _counts(total: int, counts: Mapping[str, int]) -> str:
    listed = [f"{name} {count:,}" for name, count in list(counts.items())[:_MOST_COUNTS]]
    return f"{total:,}" + (f": {', '.join(listed)}{', …' if len(counts) > len(listed) else ''}" if listed else "")
