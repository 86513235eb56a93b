"""The messages between NestJS's microservices."""

import re
from collections.abc import Iterator

from repomap.frameworks.contracts.code import SCRIPTS, TYPE_ARGUMENTS, Code
from repomap.frameworks.contracts.messages import marked_listeners, sends
from repomap.frameworks.contracts.technology import ClientCall, Technology, marks_for
from repomap.frameworks.model import EntryPoint, Project

_TOOL = "nestjs"
_MARK = re.compile(r"@(?:Message|Event)Pattern\(")
_SENDS = re.compile(rf"this\.\w+\s*\.\s*(?:send|emit){TYPE_ARGUMENTS}\(")


def _handlers(project: Project, code: Code) -> Iterator[EntryPoint]:
    return marked_listeners(project, code, _MARK, _TOOL)


def _calls(project: Project, code: Code) -> Iterator[ClientCall]:
    return sends(project, code, _SENDS, _TOOL)


NEST_MESSAGES = Technology(marks_for(SCRIPTS, "@nestjs/microservices"), handlers=_handlers, calls=_calls)
