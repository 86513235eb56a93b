"""symbols."""

from repomap.cli.commands import FINE, NOT_FOUND, Commands, Invocation
from repomap.cli.search_commands import add_search_options, search_options


def register(commands: Commands) -> None:
    symbols = commands.add("symbols", _symbols, "find definitions by name, abbreviation or HTTP route")
    symbols.add_argument("query", nargs="?", default="", help="such as check_password, chkpass, Session.send or /login")
    add_search_options(symbols, limit=20)


def _symbols(invocation: Invocation) -> int:
    hits = invocation.repo.symbols(invocation.arguments.query, **search_options(invocation))
    if not invocation.print_json(hits):
        for hit in hits:
            document = hit.document
            about = (
                document and f"  see {invocation.shown(document.path)}:{document.line} {document.id or document.title}"
            )
            invocation.terminal.line(
                (invocation.shown(hit.path), "magenta"),
                (f":{hit.location.line}:{hit.location.column + 1}: ", "green"),
                (f"{hit.kind} ", "dim"),
                (hit.qualified_name, "bold"),
                (f"  {hit.route}" if hit.route else "", "cyan"),
                (f"  {hit.signature}", "dim"),
                "" if invocation.terminal.is_interactive else about or "",  # piped, a hit is one line
                wrap=False,
            )
            if about and invocation.terminal.is_interactive:
                invocation.terminal.line((about, "cyan"), wrap=False)
        if not hits:
            invocation.terminal.note(f"No symbol in the index matches.{_skipped_among(invocation)}")
    return FINE if hits else NOT_FOUND


def _skipped_among(invocation: Invocation) -> str:
    """Return a sentence for each skipped file or folder that a path filter names."""
    named = [f"{path.rstrip('/')}/" for path in invocation.arguments.path or ()]
    skipped = invocation.repo.status().skipped_paths if named else {}
    return "".join(
        f" {path} is skipped ({reason})."
        for reason, paths in skipped.items()
        for path in paths
        if any(each.startswith(f"{path.rstrip('/')}/") for each in named)
    )
