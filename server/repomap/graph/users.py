"""The main users of a definition, quickly enough to go with every answer: only a few files are looked at."""

from repomap.base.usage import Usage
from repomap.graph.names.definitions import Definition, outline_of, rules_for
from repomap.graph.names.guesses import Confidence
from repomap.graph.names.referrers import candidate_files, referrers_in
from repomap.graph.references import usage_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.index.terms import parts
from repomap.languages.workspace import folder_of, name_of

_MOST_USERS = 4
_MOST_TESTS = 1  # unless there is little else
_MOST_FILES = 8
_MOST_TEST_FILES = 2
_MOST_LINES = 6_000  # of the files after the first, which a first question has to parse


@per_snapshot
def main_users(snapshot: Snapshot, path: str, qualified_name: str) -> tuple[Usage, ...]:
    """Return one use for each of a few files, implementation first. A use that is only possible is left out."""
    outline, rules = outline_of(snapshot, path), rules_for(snapshot, path)
    symbol = outline.named(qualified_name)
    if symbol and symbol.kind == "constructor" and not rules.named_constructors:
        symbol = outline.named(qualified_name.rpartition(".")[0])
    if symbol is None or not rules.family or symbol.kind == "test" or symbol.name.startswith("__"):
        return ()
    definition = outline.definition(symbol)
    users: list[Usage] = []
    lines = 0
    for file in _most_promising(snapshot, definition):
        if len(users) >= _MOST_USERS or (sum(user.test for user in users) >= _MOST_TESTS and len(users) > 1):
            break
        if lines and lines + snapshot.files[file].lines > _MOST_LINES:
            continue
        lines += snapshot.files[file].lines
        if usage := _first_use(snapshot, file, definition):
            users.append(usage)
    return tuple(sorted(users, key=lambda user: user.test))


def _most_promising(snapshot: Snapshot, definition: Definition) -> list[str]:
    """Return the candidates that also name its type or module and lie nearest, with room kept for tests."""
    paths = set(candidate_files(snapshot, definition))
    owner, home = definition.owner, definition.path.split("/")
    homes = [owner, *parts(owner)[-1:]] if owner else [home[-1].partition(".")[0], name_of(folder_of(definition.path))]
    is_crowded = len(paths) > _MOST_FILES
    naming = [set(snapshot.files_with_identifier(name)) for name in homes if name and is_crowded]

    def rank(path: str) -> tuple[object, ...]:
        shared = sum(mine == theirs for mine, theirs in zip(home[:-1], path.split("/"), strict=False))
        names_home = [path not in group for group in naming]
        return snapshot.files[path].role != "code", path == definition.path and not owner, names_home, -shared, path

    ranked = sorted(paths, key=rank)
    tests = [path for path in ranked if snapshot.files[path].role == "test"]
    code = [path for path in ranked if snapshot.files[path].role != "test"]
    return code[: _MOST_FILES - _MOST_TEST_FILES] + tests[:_MOST_TEST_FILES]


def _first_use(snapshot: Snapshot, path: str, definition: Definition) -> Usage | None:
    """Return a call if there is one, and never an import or a use inside the definition itself."""
    symbol = definition.symbol
    found = [
        each
        for each in referrers_in(snapshot, path, definition)
        if each.confidence >= Confidence.LIKELY and not each.use.in_import
        if path != definition.path or not _is_inside(snapshot, path, each.use.line, symbol.qualified_name)
    ]
    return usage_of(snapshot, min(found, key=lambda each: not each.use.is_call)) if found else None


def _is_inside(snapshot: Snapshot, path: str, line: int, qualified_name: str) -> bool:
    return any(holder.qualified_name == qualified_name for holder in outline_of(snapshot, path).around(line))
