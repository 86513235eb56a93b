"""What the rules for templates read, and what they find."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from repomap.frameworks.model import Project
from repomap.languages.uses.facts import Expression

Group = Literal["template", "selector", "pipe", "port", "component", "auto-import", "helper"]


class Exposed(NamedTuple):
    """A name under which a file offers something to templates, which need no import to use it. It holds no line."""

    group: Group
    name: str
    path: str
    symbol: str = ""  # a qualified name; "" for the whole file
    detail: str = ""  # what else a use must fit: the whole selector, or the folder in which the name is known


class MarkupProject(Project, Protocol):
    def exposed(self, group: Group, name: str) -> Sequence[Exposed]:
        """Return what all files expose under a name, in order of path."""


class CodeUse(NamedTuple):
    """A name in a template's code."""

    offset: int
    name: str
    home: str  # the file in which the expression is evaluated
    expression: Expression
    is_call: bool


class NamedUse(NamedTuple):
    """A tag, a pipe or a helper, whose definition the framework finds by its name."""

    offset: int
    length: int
    path: str
    symbol: str  # "" for the whole file
    is_certain: bool = True
    is_call: bool = False


TemplateUse = CodeUse | NamedUse
