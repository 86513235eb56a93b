"""The main users of a definition, quickly enough to go with every answer: nothing is parsed, and few files are read."""

import itertools
import re
from collections.abc import Iterator

from repomap.base.usage import Usage
from repomap.base.wire import Location
from repomap.graph.names.definitions import CALLABLE_KINDS, Definition, is_test, outline_of
from repomap.graph.names.dialects import dialect_of
from repomap.graph.names.matching import Match, Matcher
from repomap.graph.names.scopes import module_name, scope_of
from repomap.graph.names.sightings import sightings
from repomap.graph.wording import excerpt
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.index.terms import parts, terms_of
from repomap.languages.model import Reference, Symbol
from repomap.languages.workspace import folder_of, name_of

_MOST_USERS = 4
_MOST_TESTS = 1  # unless there is little else
_MOST_FILES = 8
_MOST_CHUNKS = 400
_MOST_USES_IN_A_FILE = 8
_NO_TERM = '""'
_MENTIONS = (
    "SELECT path, count(*) FROM (SELECT rowid FROM words WHERE words MATCH ? LIMIT ?) AS found "
    "JOIN chunks ON chunks.id = found.rowid JOIN files ON files.id = file_id GROUP BY file_id"
)
_NO_USE = re.compile(r"\s*(?:(?:import|from|use|using|package|export\s*(?:type\s*)?\{)\s|\*|/\*|--|[\w$]+,?\s*$)")
_STRING = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`""")
_OPEN_STRING_OR_COMMENT = re.compile(r"""["`]|(?<![&<])'|//|/\*|(?:^|\s)#+\s|\s--\s""")


@per_snapshot
def main_users(snapshot: Snapshot, path: str, qualified_name: str) -> tuple[Usage, ...]:
    """One use for each of a few files, implementation first. A doubtful use is left out."""
    if not dialect_of(snapshot.files[path].language):
        return ()
    outline = outline_of(snapshot, path)
    symbol = outline.named(qualified_name)
    if symbol and symbol.kind == "constructor":
        symbol = outline.named(qualified_name.rpartition(".")[0])
    if symbol is None or symbol.kind == "test" or symbol.name.startswith("__"):
        return ()
    definition = outline.definition(symbol)
    matcher = Matcher(snapshot, definition)
    users: list[Usage] = []
    for file in _candidates(snapshot, definition, matcher):
        if len(users) >= _MOST_USERS or (sum(user.test for user in users) >= _MOST_TESTS and len(users) > 1):
            break
        if usage := _first_use(snapshot, file, definition, matcher):
            users.append(usage)
    return tuple(sorted(users, key=lambda user: user.test))


def _candidates(snapshot: Snapshot, definition: Definition, matcher: Matcher) -> list[str]:
    """The files that mention it most and lie nearest, with room kept for a test."""
    name, owner = definition.symbol.name, definition.owner
    query = _any_of(name)
    if _is_everywhere(snapshot, query) and not matcher.is_distinctive:
        homes = (
            [owner, *parts(owner)[-1:]]
            if owner
            else [module_name(definition.path), name_of(folder_of(definition.path))]
        )
        query = f"{query} AND {_any_of(*homes)}"
    mentions = dict(snapshot.stored.rows(_MENTIONS, query, _MOST_CHUNKS))
    mentions = {path: count for path, count in mentions.items() if path not in snapshot.buffers}
    mentions |= {path: 1 for path, buffer in snapshot.buffers.items() if buffer and name in buffer.text}
    mentions.setdefault(definition.path, 1)
    home = definition.path.split("/")

    def promise(path: str) -> tuple[object, ...]:
        shared = sum(mine == theirs for mine, theirs in zip(home[:-1], path.split("/"), strict=False))
        role = snapshot.files[path].role
        return role == "test", role != "code", path == definition.path and not owner, -mentions[path] - shared, path

    paths = sorted(
        (path for path in mentions if dialect_of(snapshot.files[path].language) == matcher.dialect), key=promise
    )
    code = [path for path in paths if snapshot.files[path].role != "test"]
    return code[: _MOST_FILES - 2] + paths[len(code) :][:2]


def _any_of(*names: str) -> str:
    terms = [f'"{term}"' for name in names for term in terms_of(name).split()[-1:]]
    return f"body : ({' OR '.join(terms or [_NO_TERM])})"


def _is_everywhere(snapshot: Snapshot, query: str) -> bool:
    return bool(snapshot.stored.rows("SELECT 1 FROM words WHERE words MATCH ? LIMIT 1 OFFSET ?", query, _MOST_CHUNKS))


def _first_use(snapshot: Snapshot, path: str, definition: Definition, matcher: Matcher) -> Usage | None:
    """A call if there is one, and never the definition itself or a namesake's."""
    uses = itertools.islice(_uses(snapshot.text(path), definition.symbol.name, matcher.dialect), _MOST_USES_IN_A_FILE)
    for use, text in sorted(uses, key=lambda found: not found[0].is_call):
        if _is_declaration(use, text, definition.symbol):
            continue
        if matcher.may_be_likely(path, use, text) and matcher.match(path, use) >= Match.LIKELY:
            outline = outline_of(snapshot, path)
            if use.line not in scope_of(snapshot, path).import_lines and not any(
                holder.name == use.name and (path == definition.path or holder.name_line == use.line)
                for holder in outline.around(use.line)
            ):
                name = unit.qualified_name if (unit := outline.unit_at(use.line)) else ""
                location = Location(path, use.line, use.column, len(use.name), text)
                return Usage(path, use.line, location, name, excerpt(text), is_test(snapshot, path, name), False)
    return None


def _is_declaration(use: Reference, line: str, symbol: Symbol) -> bool:
    """A prototype or an overload, which starts as the function's signature does."""
    head = symbol.signature.partition(f"{symbol.name}(" if f"{symbol.name}(" in symbol.signature else f"{symbol.name}<")
    is_function = symbol.kind in CALLABLE_KINDS and bool(head[1] and head[0].strip())
    return is_function and f" {line[: use.column].strip()}".endswith(f" {head[0].strip()}")


def _uses(text: str, name: str, dialect: str) -> Iterator[tuple[Reference, str]]:
    """Where `name` stands in what looks like code, with the line."""
    quotes = counted_to = 0
    for use, line, start in sightings(text, name, dialect):
        quotes, counted_to = quotes + text.count('"""', counted_to, start), start
        after = line[use.column + len(name) :]
        is_key = after.startswith(("=", ": ")) and not after.startswith("==")
        is_longer = dialect in ("ruby", "elixir") and after.startswith(("!", "?"))
        is_prose = quotes % 2 or _OPEN_STRING_OR_COMMENT.search(_STRING.sub("", line[: use.column].replace('"""', '"')))
        if not (is_key or is_longer or is_prose or _NO_USE.match(line)):
            yield use, line
