"""All output passes through here, so that no control character from a workspace reaches the terminal."""

import contextlib
import io
import os
import re
import sys
import time
from functools import cached_property
from typing import TYPE_CHECKING

from repomap.base.processes import WAITING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

    from repomap.api.status import Activity

Span = str | tuple[str, str]  # text, or text and a rich style

# C0 and C1 controls but tab and newline, Unicode's line separators, and the marks that reorder text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 0.3  # work shorter than this shows no bar


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


class Terminal:
    def __init__(self) -> None:
        if isinstance(output := sys.stdout, io.TextIOWrapper) and isinstance(output.buffer, io.FileIO):
            # Under PYTHONUNBUFFERED, Python drops the rest of a write that a signal such as Ctrl-Z cuts short.
            sys.stdout = open(output.fileno(), "w", 1, output.encoding, closefd=False)  # noqa: SIM115
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if (stream := getattr(sys, name)) is None:  # closed by the shell
                setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
            elif isinstance(stream, io.TextIOWrapper):
                # Windows gives a pipe the ANSI code page, which lacks most of Unicode.
                is_ansi = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
                with contextlib.suppress(io.UnsupportedOperation):  # a calling program has read from it
                    stream.reconfigure(encoding="utf-8" if is_ansi else None, errors="replace")
        self.is_interactive = sys.stdout.isatty()
        self._started = time.monotonic()
        self._progress: Progress | None = None
        self._announced: set[str] = set()

    def write(self, text: str) -> None:
        """Print plain text of any number of lines."""
        self.end_progress()
        print(printable(text))

    def line(self, *spans: Span, wrap: bool = True) -> None:
        """Print one line, styled on a terminal and plain when piped. Without `wrap` a terminal cuts it at its edge."""
        self.end_progress()
        pairs = [(span, "") if isinstance(span, str) else span for span in spans]
        pairs = [(printable(text).replace("\n", "\ufffd"), style) for text, style in pairs]
        if not self.is_interactive:
            print("".join(text for text, _ in pairs))
            return
        from rich.text import Text

        self._console.print(Text.assemble(*pairs), soft_wrap=wrap, no_wrap=True, overflow=None if wrap else "ellipsis")

    def code(self, text: str, path: str, first_line: int, marked_line: int) -> None:
        """Print code with line numbers and colours. For terminals only."""
        from rich.padding import Padding
        from rich.syntax import Syntax

        text = printable(text).expandtabs(4)  # rich measures a tab as no wider than a letter, and cuts the line
        syntax = Syntax(
            text,
            Syntax.guess_lexer(path, text),
            theme="ansi_dark",  # the terminal's own palette, so it suits light backgrounds too
            line_numbers=True,
            start_line=first_line,
            highlight_lines={marked_line},
            dedent=True,
        )
        self._console.print(Padding(syntax, (0, 0, 0, 2), expand=False))

    def note(self, message: str) -> None:
        """Print a message on stderr, so that piped output stays clean."""
        self.end_progress()
        sys.stdout.flush()
        print(printable(message), file=sys.stderr)

    def error(self, message: str) -> None:
        self.note(f"repomap: {message}")

    def show_progress(self, activity: "Activity") -> None:
        if time.monotonic() - self._started < _QUIET_SECONDS:
            return
        if not sys.stderr.isatty():  # no bar, but a wait for another process must not look like a hang
            if activity.message.startswith(WAITING) and activity.message not in self._announced:
                self._announced.add(activity.message)
                self.note(activity.message)
            return
        progress = self._progress or self._start_progress()
        description = printable(activity.message)
        if not progress.tasks or progress.tasks[0].description != description:
            for task in progress.task_ids:
                progress.remove_task(task)
            progress.add_task(description, total=None)
        progress.update(progress.task_ids[0], completed=activity.done, total=activity.total or None)

    def end_progress(self) -> None:
        if self._progress:
            self._progress.stop()
        self._progress = None

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console

        return Console(highlight=False, markup=False, emoji=False)

    def _start_progress(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        self._progress = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._progress.start()
        return self._progress
