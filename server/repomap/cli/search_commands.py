"""where and similar."""

import argparse
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from repomap.base.decoding import decode
from repomap.base.errors import InvalidRequestError
from repomap.base.limits import MAX_QUESTION_CHARS
from repomap.base.usage import guess_mark
from repomap.cli.commands import FINE, NOT_FOUND, Commands, Invocation
from repomap.files.text import is_binary

if TYPE_CHECKING:
    from repomap.search.results import Answer, Hit

_BYTES_PER_CHAR = 4
_SOURCE_CHARS = 200


def register(commands: Commands) -> None:
    where = commands.add("where", _where, "find where something is handled")
    add_question(where)
    where.add_argument("--deep", action="store_true", help="then ask again, with hints from your chat model")
    similar = commands.add("similar", _similar, "find code like the definition at a line")
    similar.add_argument("position", metavar="FILE:LINE")
    for parser in (where, similar):
        add_search_options(parser, limit=8)
        add_vector_options(parser)


def add_question(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "question",
        nargs="+",
        help='your own words, a name, "exact text", or a report, trace or message; - reads standard input',
    )
    parser.add_argument("--hint", action="append", metavar="WORDS", help="words that the code may use")


def text_of(words: Sequence[str]) -> str:
    """Return the words of an argument as one text, or standard input for "-"."""
    if list(words) != ["-"]:
        return " ".join(words)
    data = sys.stdin.buffer.read(_BYTES_PER_CHAR * (MAX_QUESTION_CHARS + 1))
    text = decode(data).text
    if is_binary(data, text):
        raise InvalidRequestError("Standard input is not text.")
    if len(text) > MAX_QUESTION_CHARS:
        raise InvalidRequestError(f"Standard input has over {MAX_QUESTION_CHARS:,} characters, which is the limit.")
    if not text.strip():
        raise InvalidRequestError("Standard input is empty.")
    return text


def add_vector_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--wait", action="store_true", help="wait for the vectors instead of answering by words")
    parser.add_argument("--words-only", action="store_true", help="answer by words, and start no model")


def add_search_options(parser: argparse.ArgumentParser, *, limit: int) -> None:
    parser.add_argument(
        "-n", "--limit", type=int, default=limit, metavar="N", help=f"at most N hits (default: {limit})"
    )
    parser.add_argument(
        "-p", "--path", action="append", metavar="GLOB", help="only this folder, file or glob; !GLOB leaves out"
    )
    parser.add_argument("-l", "--language", action="append", metavar="NAME", help="only this language")


def search_options(invocation: Invocation) -> dict[str, Any]:
    arguments = invocation.arguments
    return {"limit": arguments.limit, "path": arguments.path, "language": arguments.language}


def print_answer(invocation: Invocation, answer: "Answer") -> None:
    terminal = invocation.terminal
    if not answer.sure:
        terminal.note(answer.before_leads)
    for hit in answer.hits:
        if terminal.is_interactive:
            _print_hit(invocation, hit)
        else:
            place = f"{invocation.shown(hit.path)}:{hit.location.line}:{hit.location.column + 1}:"
            source = hit.location.line_text.strip()[:_SOURCE_CHARS]
            terminal.line(f"{place} {hit.symbol}{': ' if hit.symbol else ''}{hit.why} | {source}")
    if answer.sure and answer.notice:
        terminal.note(answer.notice)


def _where(invocation: Invocation) -> int:
    arguments = invocation.arguments
    question, options = text_of(arguments.question), question_options(invocation) | {"hints": arguments.hint}
    shown: list[Answer] = []

    def show_plain(plain: "Answer") -> None:
        if not (shown or arguments.json):
            shown.append(plain)
            _report(invocation, plain)
            sys.stdout.flush()

    if not arguments.deep:
        if not (plain := invocation.repo.where(question, **options)).deep_follows:
            return _report(invocation, plain)
        show_plain(plain)
    answer = invocation.repo.where(question, deep=True, on_hits=show_plain, **options)
    if arguments.json:
        return _report(invocation, answer)
    if answer.hints == shown[0].hints:
        invocation.terminal.note(answer.notice.removeprefix(shown[0].notice).strip())
        return FINE if answer.found else NOT_FOUND
    invocation.terminal.note(f"With the chat model's hints ({' '.join(answer.hints)}):")
    return _report(invocation, answer)


def _similar(invocation: Invocation) -> int:
    file, line = invocation.arguments.position.rstrip(":"), ""
    for _ in ("column", "line"):
        rest, _, number = file.rpartition(":")
        if rest and number.isascii() and number.isdecimal():
            file, line = rest, number
    if not line:
        raise InvalidRequestError(f"Name a position as FILE:LINE, such as {file}:12.")
    options = question_options(invocation)
    return _report(invocation, invocation.repo.similar(invocation.named(file), int(line), **options))


def question_options(invocation: Invocation) -> dict[str, Any]:
    arguments = invocation.arguments
    return {"wait": arguments.wait, "words_only": arguments.words_only, **search_options(invocation)}


def _report(invocation: Invocation, answer: "Answer") -> int:
    if not invocation.print_json(answer):
        print_answer(invocation, answer)
        if answer.wants_hints and not (answer.deep_follows or getattr(invocation.arguments, "deep", True)):
            invocation.terminal.note("--deep asks your chat model for the words that the code may use.")
        if answer.state == "embedding":
            invocation.terminal.note("The vectors are being computed in the background; --wait waits for them.")
    return FINE if answer.found else NOT_FOUND


def _print_hit(invocation: Invocation, hit: "Hit") -> None:
    terminal = invocation.terminal
    terminal.line(
        (invocation.shown(hit.path), "magenta"),
        (f":{hit.location.line}", "green"),
        (f"  {hit.symbol}" if hit.symbol else "", "bold"),
        (f"  lines {hit.start_line}-{hit.end_line}", "dim"),
    )
    terminal.line((f"  {hit.why}", "italic"), wrap=False)
    terminal.code(hit.preview, hit.path, hit.preview_line, hit.location.line)
    for user in hit.users:
        marks = ", ".join(filter(None, ("test" * user.test, guess_mark(user.confidence))))
        place = f"{invocation.shown(user.path)}:{user.line}"
        terminal.line((f"  used by {place}  {user.symbol}{f' ({marks})' if marks else ''}", "dim"), wrap=False)
    terminal.line()
