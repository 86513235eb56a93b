"""The edges of what templates use, and of the names that a framework imports unasked."""

from repomap.frameworks import hooks
from repomap.frameworks.markup.model import CodeUse, NamedUse, SpeltMember
from repomap.frameworks.markup.positions import Lines
from repomap.frameworks.markup.uses import template_uses
from repomap.index.terms import parts
from repomap.languages.model import CALLABLE_KINDS, Link
from repomap.languages.uses.facts import FileUses
from repomap.languages.workspace import NameUse, use_links
from repomap.resolve.edges import Confidence, Position
from repomap.resolve.names.candidates import is_common
from repomap.resolve.names.resolver import FileResolver, Resolution
from repomap.resolve.nodes import Node, dispatch_hub, file_node, unknown_hub, written_hub
from repomap.resolve.producers.owner import Owner


def add_template_uses(owner: Owner, in_code: FileUses) -> list[Link]:
    """Add the edges. Return a link to each file that is used as if it were imported."""
    if not (uses := list(template_uses(owner.project, owner.path, in_code))):
        return []
    edges = _TemplateEdges(owner)
    for use in uses:
        match use:
            case CodeUse():
                edges.add_code(use)
            case NamedUse():
                edges.add_named(use)
            case SpeltMember():
                edges.add_spelt(use)
    return list(use_links(each for each in edges.imported if each.target != owner.path))


class _TemplateEdges:
    def __init__(self, owner: Owner) -> None:
        self._owner, self._table = owner, owner.resolver.table
        self._text = owner.project.text(owner.path)
        self._lines = Lines(self._text)
        self._resolvers = {owner.path: owner.resolver}
        self._resolutions: dict[object, Resolution] = {}
        self.imported: list[NameUse] = []

    def add_code(self, use: CodeUse) -> None:
        (home, expression), name = use.operand, self._text[use.offset : use.offset + use.length]
        if home not in self._resolvers:
            self._resolvers[home] = FileResolver(self._table, home, {})
        if use.operand not in self._resolutions:
            self._resolutions[use.operand] = self._resolvers[home].resolve(expression)
        meanings, is_open = self._resolutions[use.operand]
        where, rules = self._position(use.offset, use.length), self._resolvers[home].file.rules
        allowed = {(each.path, each.symbol) for each in use.among}
        # A template names the members of its component, and no others that only have such a name.
        is_exact = bool(allowed) or (expression[0] == "member" and expression[1][0] == "self")
        for entity, confidence, receiver in meanings:
            if (allowed and entity[:2] not in allowed) or (is_exact and confidence < Confidence.RESOLVED):
                continue
            is_doubtful = confidence == Confidence.POSSIBLE and is_common(name)
            kind = "doubtful" if is_doubtful else "call" if use.is_call else "use"
            self._add(entity.node, kind, where, confidence)
            if receiver and receiver.name and len(self._table.named(entity.name, rules)) > 1:
                self._add(dispatch_hub(receiver.path, receiver.qualified_name, entity.name), kind, where, confidence)
            if expression[0] != "member":
                self.imported.append(NameUse(where.line, entity.name, entity.path))
        if is_open and not is_exact and self._table.named(name, rules):
            self._add(unknown_hub(rules.family, name), "unknown", where, Confidence.POSSIBLE)

    def add_named(self, use: NamedUse) -> None:
        where = self._position(use.offset, use.length)
        confidence = Confidence.RESOLVED if use.is_certain else Confidence.LIKELY
        if not use.symbol:
            self._add(file_node(use.path), "use", where, confidence)
            self.imported.append(NameUse(where.line, "default", use.path))
        for entity in self._table.file(use.path).entities.get(use.symbol, ())[:1] if use.symbol else ():
            self._add(entity.node, "call" if use.is_call else "use", where, confidence)
            self.imported += [NameUse(where.line, entity.name, use.path)] * (entity.kind not in CALLABLE_KINDS)

    def add_spelt(self, use: SpeltMember) -> None:
        """A name of several words that only one member has is likely that. Any other may be any member's."""
        where, families = self._position(use.offset, len(use.name)), hooks.families_rendering(self._owner.path)
        for family, named in self._table.named_by_family(use.name).items():
            if not family or (families is not None and family not in families):
                continue
            is_telling = len(named) == 1 and len(parts(use.name)) > 1
            confidence = Confidence.LIKELY if is_telling else Confidence.POSSIBLE
            self._add(written_hub(family, use.name), "written", where, confidence)
            only = named[0]
            if is_telling and only.kind == "method" and not self._table.file(only.path).is_test:
                self._add(only.node, "call", where, confidence)

    def _position(self, offset: int, length: int) -> Position:
        return Position(*self._lines.place(offset), length)

    def _add(self, target: Node, kind: str, where: Position, confidence: int) -> None:
        self._owner.add(self._owner.at(where.line)[0], target, kind, where, confidence)
