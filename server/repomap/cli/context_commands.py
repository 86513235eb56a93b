"""explain, outline, context and mcp."""

from typing import TYPE_CHECKING

from repomap.cli import map_command
from repomap.cli.commands import FINE, NOT_FOUND, Commands, Invocation
from repomap.cli.search_commands import (
    add_question,
    add_search_options,
    add_vector_options,
    print_answer,
    question_options,
    text_of,
)
from repomap.cli.terminal import printable

if TYPE_CHECKING:
    from repomap.context.results import Explanation
    from repomap.search.results import Answer


def register(commands: Commands) -> None:
    explain = commands.add("explain", _explain, "find where something is handled, and have your chat model sum it up")
    add_question(explain)
    add_search_options(explain, limit=8)
    add_vector_options(explain)

    map_command.register(commands)

    outline = commands.add("outline", _outline, "list the most important files and signatures within a token budget")
    outline.add_argument("--max-tokens", type=int, default=1500, metavar="N", help="the budget (default: 1500)")
    outline.add_argument(
        "--focus", nargs="+", action="extend", default=[], metavar="NAME", help="files, modules or symbols to stay near"
    )

    context = commands.add("context", _context, "say what to know before changing a file or module, or for a task")
    subject = context.add_mutually_exclusive_group(required=True)
    subject.add_argument("--file", metavar="FILE")
    subject.add_argument("--module", metavar="MODULE", help="a folder, the end of its path, or a dotted name")
    subject.add_argument(
        "--task", metavar="TEXT", help="what you want to do, in your own words; - reads standard input"
    )
    context.add_argument(
        "--tier",
        choices=("anchor", "guardrails", "deep"),
        default="guardrails",
        help="at most 300, 1,000 (the default) or 2,500 tokens",
    )

    commands.add("mcp", _mcp, "serve coding agents over MCP on standard input and output", reports=False)


def _explain(invocation: Invocation) -> int:
    question = text_of(invocation.arguments.question)
    options = question_options(invocation) | {"hints": invocation.arguments.hint}
    if invocation.arguments.json:
        result = invocation.repo.explain(question, **options)
        invocation.print_json(result)
    else:
        result = invocation.repo.explain(
            question, on_hits=lambda answer: _print_hits(invocation, answer), on_text=_print_piece, **options
        )
        _print_ending(invocation, result)
    return FINE if result.found else NOT_FOUND


def _print_hits(invocation: Invocation, answer: "Answer") -> None:
    print_answer(invocation, answer)
    is_answer_next = answer.found and invocation.settings.chat is not None
    _print_piece("\n" if is_answer_next and not invocation.terminal.is_interactive else "")


def _print_piece(text: str) -> None:
    print(printable(text), end="", flush=True)


def _print_ending(invocation: Invocation, result: "Explanation") -> None:
    terminal = invocation.terminal
    if result.answer:
        terminal.line()
    if result.dropped_citations:
        terminal.note(f"Citations dropped, as not among the excerpts or past the fourth: {result.dropped_citations}.")
    if result.reason:
        terminal.note(result.reason)
    elif not result.citations:
        terminal.note("The answer cites none of the excerpts.")


def _outline(invocation: Invocation) -> int:
    focus = [invocation.named(name) for name in invocation.arguments.focus]
    outline = invocation.repo.outline(max_tokens=invocation.arguments.max_tokens, focus=focus)
    if not invocation.print_json(outline):
        invocation.terminal.write(outline.text.rstrip("\n"))
    return FINE if outline.files else NOT_FOUND


def _context(invocation: Invocation) -> int:
    arguments = invocation.arguments
    result = invocation.repo.context(
        file=arguments.file and invocation.named(arguments.file),
        module=arguments.module and invocation.named(arguments.module),
        task=arguments.task and text_of([arguments.task]),
        tier=arguments.tier,
    )
    if not invocation.print_json(result):
        invocation.terminal.write(result.markdown.rstrip("\n"))
    return FINE if result.found else NOT_FOUND


def _mcp(invocation: Invocation) -> int:
    from repomap.mcp.server import serve

    root = invocation.arguments.root
    serve(None if root == "." else root, invocation.settings)
    return FINE
