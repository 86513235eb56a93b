"""The members of an object literal, by which hooks, composables and stores hand out their functions."""

from tree_sitter import Node

from repomap.languages.javascript.vuex import declare_handlers
from repomap.languages.uses.facts import UNKNOWN, Expression, dotted_name
from repomap.languages.uses.objects import add_members, new_object
from repomap.languages.uses.selectors import parts_of
from repomap.languages.uses.syntax import Construct
from repomap.languages.uses.walker import Walker

# Any other function's argument is never read back, so its members need not be kept.
_KEEP_THEIR_ARGUMENT = ("defineStore", "createSlice", "reactive", "readonly", "Object.freeze")
_NO_MEMBERS = ("unknown", "nothing", "builtin")


class ObjectLiteral(Construct):
    def read(self, walker: Walker, node: Node, role: int) -> Expression:
        argument = walker.argument if walker.argument and walker.argument[0] == node.end_byte else None
        members: dict[str, Expression] = {}
        spread: list[Expression] = []
        for part in parts_of(node):
            value = walker.take_first(parts_of(part)) if part.type == "spread_element" else walker.read(part)
            if value[0] in _NO_MEMBERS:
                continue
            if part.type == "spread_element":
                spread.insert(0, value)
            else:
                key = part.child_by_field_name("key") or part.child_by_field_name("name") or part
                members[walker.source.head(key).strip("\"'")] = value
        if not (members or spread) or (argument and dotted_name(argument[1]) not in _KEEP_THEIR_ARGUMENT):
            return UNKNOWN
        declare_handlers(walker, node, members)
        return add_members(walker, new_object(walker), members, spread)
