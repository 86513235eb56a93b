"""Follow a name to the expression that it was given, in its own file or through imports."""

import re
from typing import NamedTuple

from repomap.frameworks.contracts.code import DOTTED, Code, Span, code_of
from repomap.frameworks.model import Project
from repomap.languages.model import WHOLE

_MOST_STEPS = 8
_MOST_NAME_CHARS = 300
_DECLARATION = re.compile(
    r"(?:export\s+default\b|module\.exports\s*=)\s*"
    r"|(?:\b(?:const|let|var|static|val)\s+|^|exports\.)([\w$]++)[ \t]*+(?::[^=;\n]{1,200}+)?=(?![=>])\s*"
    r"|\benum\s+(\w+)\s*(?=\{)",
    re.MULTILINE,
)
_ASSERTION = re.compile(r"\s+(?:as|satisfies)\s[^(){}]*$")
_FREEZE = "Object.freeze("


class Expression(NamedTuple):
    code: Code
    span: Span
    variable: str = ""  # that holds it

    @property
    def text(self) -> str:
        """Its start, without a type assertion."""
        start, end = self.span
        return _ASSERTION.sub("", self.code.text[start : min(end, start + _MOST_NAME_CHARS)])

    @property
    def opening(self) -> int | None:
        """The offset of its brace, if it is an object literal."""
        start = self.span.start + len(_FREEZE) * self.code.masked.startswith(_FREEZE, self.span.start)
        return start if self.code.masked.startswith("{", start) else None


def home_of(project: Project, path: str, name: str) -> tuple[str, str]:
    """Return the file that defines what a file calls `name`, or a dotted name's start, and the name there."""
    for _ in range(_MOST_STEPS):
        first, _, rest = name.partition(".")
        bindings = [each for link in project.links(path) for each in link.bindings if each.target in project.files]
        if named := next((each for each in bindings if each.local == first), None):
            parts = [rest or "default"] if named.original == WHOLE else [named.original, rest]
            path, name = named.target, ".".join(filter(None, parts))
            continue
        opened = [each.target for each in bindings if each.local == WHOLE]
        defining = {each for each, _, _ in project.definitions_named(first)} if opened else set()
        if path in defining or not defining:
            break
        passing_on = (each for each in opened if any(home.startswith(each.rpartition("/")[0]) for home in defining))
        if not (onward := next((each for each in opened if each in defining), None) or next(passing_on, None)):
            break
        path = onward
    return path, name


def followed(project: Project, expression: Expression, steps: int = _MOST_STEPS) -> Expression:
    """Return what a name or a dotted name stands for, as far as that is known. Anything else stands for itself."""
    if steps and DOTTED.fullmatch(expression.text):
        return value_of(project, expression.code, expression.text, steps - 1) or expression
    return expression


def value_of(project: Project, code: Code, name: str, steps: int = _MOST_STEPS) -> Expression | None:
    path, name = home_of(project, code.path, name.replace("::", "."))
    first, *members = name.split(".")
    found = _declared(project, path, first)
    for member in members:
        found = found and _member(followed(project, found, steps), member)
    return found and followed(project, found, steps)


def text_of(project: Project, code: Code, span: Span) -> str:
    """Return the string that an expression is, or that the constant which it names holds; else ""."""
    found = followed(project, Expression(code, span))
    return found.code.literal(Span(found.span.start, found.span.start + len(found.text)))


def _declarations(project: Project, path: str) -> dict[str, int]:
    """Return where the first value of each name starts."""
    starts: dict[str, int] = {}
    for found in _DECLARATION.finditer(project.derived(code_of, path).masked):
        starts.setdefault(found[1] or found[2] or "default", found.end())
    return starts


def _declared(project: Project, path: str, name: str) -> Expression | None:
    code, start = project.derived(code_of, path), project.derived(_declarations, path).get(name)
    return None if start is None else Expression(code, code.expression_at(start), name)


def _member(owner: Expression, name: str) -> Expression | None:
    code, opening = owner.code, owner.opening
    start = re.compile(rf"{re.escape(name)}\s*[:=]\s*")
    for item in code.items(opening) if opening is not None else ():
        if key := start.match(code.masked, *item):
            return Expression(code, Span(key.end(), item.end), name)
    return None
