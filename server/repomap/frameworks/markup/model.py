"""What the rules for templates read, and what they find."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from repomap.frameworks.model import Project
from repomap.languages.uses.facts import Expression

Group = Literal["template", "selector", "pipe", "port", "component", "registered", "auto-import", "helper", "namespace"]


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


class Operand(NamedTuple):
    """A value in a template's code."""

    home: str  # the file in which the expression is evaluated
    expression: Expression


class CodeUse(NamedTuple):
    """A name in a template's code."""

    offset: int
    length: int
    operand: Operand
    is_call: bool = False
    among: Sequence[Exposed] = ()  # all that it can mean, if that is known


class NamedUse(NamedTuple):
    """A tag, a pipe or a helper, whose definition the framework finds by its name."""

    offset: int
    length: int
    path: str
    symbol: str  # "" for the whole file
    is_certain: bool = True
    is_call: bool = False


class SpeltMember(NamedTuple):
    """A member of a value whose type the template does not show."""

    offset: int
    name: str


TemplateUse = CodeUse | NamedUse | SpeltMember
