"""What the frameworks with resourceful routes share: English number, and the methods of controllers."""

import re
from collections.abc import Sequence

from repomap.frameworks.call_site import CallSite
from repomap.frameworks.model import Defined

_SINGULARS = ((r"people$", "person"), (r"([^aeiou])ies$", r"\1y"), (r"(ss|us|x|ch|sh)es$", r"\1"), (r"([^s])s$", r"\1"))
_PLURALS = ((r"([^aeiou])y$", r"\1ies"), (r"(ss|us|x|ch|sh)$", r"\1es"), (r"([^s])$", r"\1s"))


def singular(word: str) -> str:
    return next((re.sub(*rule, word) for rule in _SINGULARS if re.search(rule[0], word)), word)


def plural(word: str) -> str:
    return next((re.sub(*rule, word) for rule in _PLURALS if re.search(rule[0], word)), word)


def chosen_actions(call: CallSite, actions: Sequence[str]) -> list[str]:
    """Return the actions that the options `only` and `except` leave."""
    only = call.texts("only") if call.get("only") is not None else actions
    return [action for action in actions if action in only and action not in call.texts("except")]


def action_of(call: CallSite, controller: Sequence[str], action: str) -> Defined | None:
    """Return a controller's method or, for an action that it does not define, the controller itself."""
    lookup = call.evaluator.lookup
    owner = lookup.type_named(controller, call.scope.path)
    return owner and (lookup.member(owner, action) or owner)
