"""cache."""

from repomap.base.checks import checked_count
from repomap.cli.commands import FINE, Commands, Invocation
from repomap.cli.index_commands import size_text

_MOST_DAYS = 36_500


def register(commands: Commands) -> None:
    cache = commands.add("cache", _cache, "list the stored indexes, or prune them")
    cache.add_argument("action", nargs="?", choices=("list", "prune"), default="list", help="default: list")
    cache.add_argument(
        "--days", type=int, default=30, metavar="N", help="prune indexes unused for N days (default: 30; 0 for all)"
    )


def _cache(invocation: Invocation) -> int:
    from repomap.api.cache import cache_report

    days = checked_count("--days", invocation.arguments.days, _MOST_DAYS, 0)
    report = cache_report(invocation.settings, prune=invocation.arguments.action == "prune", idle_days=days)
    if invocation.print_json(report):
        return FINE
    line = invocation.terminal.line
    line((report.cache_dir, "bold"))
    for index in report.indexes:
        used = f"used {index.idle_days} days ago" if index.idle_days > 1 else "used lately"
        note = "removed" if index.removed else "vanished" if index.vanished else used
        line(f"{size_text(index.cache_bytes):>10}  {index.root or index.cache_dir}  ", (note, "dim"))
    line(f"{size_text(report.vector_bytes):>10}  kept vectors")
    line(f"{size_text(report.model_bytes):>10}  compiled models")
    return FINE
