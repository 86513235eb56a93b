"""The names that a file's imports bind. A link holds the names as the target knows them; the text gives the aliases."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from repomap.graph.file_graph import MODULE_DECLARATION, USE
from repomap.graph.links import links_of
from repomap.graph.names.dialects import EXPLICIT_IMPORTS, dialect_of
from repomap.index.snapshot import Snapshot, per_snapshot
from repomap.languages.model import Link
from repomap.languages.workspace import folder_of, name_of

WHOLE = "*"
IDENTIFIER = re.compile(r"[\w$]+")
_LONGEST_STATEMENT = 400  # lines
_AS = re.compile(r"(\*|(?<![\w$])[\w$]+)\s+as\s+([\w$]+)")
_DESTRUCTURED = re.compile(r"(?<![\w$])([\w$]+)\s*:\s*([\w$]+)")
_DEFAULT_IMPORT = re.compile(r"\bimport\s+(?:type\s+)?([\w$]+)\s*(?:,|from\b)")
_ASSIGNED = re.compile(r"(?<![\w$])([\w$]+)\s*=\s*(?:await\s+)?(?:require|import)\b")
_DECLARATION = re.compile(r"\s*(?:pub(?:\(\w+\))?\s+)?(?:(?:import|from|use)\s|mod\s+\w+;|export\s*(?:type\s*)?\{)")
_GO_ALIAS = re.compile(r'^\s*(?:import\s+)?(?!import\b)(\w+)\s+"')


class Binding(NamedTuple):
    local: str  # WHOLE if every name of the target comes into view
    original: str  # WHOLE if `local` stands for the target itself
    link: Link


class Scope:
    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.dialect = dialect_of(snapshot.files[path].language)
        self.by_local: defaultdict[str, list[Binding]] = defaultdict(list)
        self.by_target: defaultdict[str, list[Binding]] = defaultdict(list)
        self.foreign: set[str] = set()  # the words of the imports that lead out of the workspace
        self.import_lines: set[int] = set()
        links = links_of(snapshot, path) if self.dialect else ()
        lines = snapshot.lines(path) if links else ()
        for link in links:
            statement = "" if link.kind == USE else statement_at(lines, link.line)
            if link.kind != USE and _DECLARATION.match(statement):
                self.import_lines.update(range(link.line, link.line + statement.count("\n") + 1))
            if not link.target:
                self.foreign.update(IDENTIFIER.findall(statement))
                continue
            for local, original in self._bound(link, statement):
                self.by_local[local].append(Binding(local, original, link))
                self.by_target[link.target].append(Binding(local, original, link))

    def bound_to(self, local: str) -> Sequence[Binding]:
        return self.by_local.get(local, ())

    def _bound(self, link: Link, statement: str) -> Iterator[tuple[str, str]]:
        aliases: dict[str, str] = dict(_AS.findall(statement)) if " as " in statement else {}
        assigned = _ASSIGNED.search(statement) if "=" in statement else None
        if self.dialect == "javascript":
            aliases |= _DESTRUCTURED.findall(statement.partition("=")[0]) if "require" in statement else ()
            aliases |= {"default": match[1]} if (match := _DEFAULT_IMPORT.search(statement)) else {}
        if self.dialect == "go" and link.kind != USE:
            alias = _GO_ALIAS.match(statement)
            yield alias[1] if alias else name_of(folder_of(link.target)) or name_of(link.specifier), WHOLE
            return
        for name in link.names:
            name = name.rpartition(".")[2]
            yield aliases.get(name, assigned[1] if assigned else name), name
        if link.names:
            return
        stem = module_name(link.target)
        local: str = aliases.get(WHOLE) or aliases.get(stem) or (assigned[1] if assigned else "")
        is_star = not local and (WHOLE in statement or (link.reexport and self.dialect == "javascript"))
        if not is_star:
            yield local or stem, WHOLE
        if is_star or (self.dialect not in EXPLICIT_IMPORTS and link.kind != MODULE_DECLARATION):
            yield WHOLE, WHOLE


@per_snapshot
def scope_of(snapshot: Snapshot, path: str) -> Scope:
    return Scope(snapshot, path)


def statement_at(lines: Sequence[str], line: int) -> str:
    """From `line` to the one that closes its brackets."""
    parts, depth = [], 0
    for text in lines[line - 1 : line - 1 + _LONGEST_STATEMENT]:
        parts.append(text.partition(" # ")[0].partition(" // ")[0])
        depth += parts[-1].count("(") + parts[-1].count("{") - parts[-1].count(")") - parts[-1].count("}")
        if (depth <= 0 and not text.endswith("\\")) or "require" in text or "import(" in text:
            break
    return "\n".join(parts)


def module_name(path: str) -> str:
    stem = name_of(path).partition(".")[0]
    return name_of(folder_of(path)) if stem in ("__init__", "index", "mod", "init") else stem
