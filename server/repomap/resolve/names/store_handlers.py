"""Find the action, mutation or getter of a store that a string such as "cart/add" names."""

from repomap.languages.model import CALLABLE_KINDS
from repomap.languages.uses.facts import handler_key
from repomap.languages.workspace import folder_of, name_of
from repomap.resolve.names.table import NameTable
from repomap.resolve.stages.outlines import Entity


def handlers_named(table: NameTable, path: str, group: str, namespace: str, name: str) -> list[Entity]:
    """Return the one handler that fits, or none. A module's namespace is taken to be its file's or folder's name."""
    handlers = [each for each in table.named(name, table.file(path).rules) if _is_in_group(table, each, group)]
    if namespace:
        ending = _folded(name_of(namespace))
        handlers = [each for each in handlers if _folded(_module(each.path, group)).endswith(ending)]
    else:
        own = [each for each in handlers if _module(each.path, group) in (_stem(path), folder_of(path))]
        handlers = own or handlers
    return handlers if len(handlers) == 1 else []


def _is_in_group(table: NameTable, entity: Entity, group: str) -> bool:
    if entity.kind not in CALLABLE_KINDS:
        return False
    if name_of(_stem(entity.path)) == group and not entity.holder:
        return "store" in folder_of(entity.path).lower()
    declared = table.file(entity.path).types.get(handler_key(group, entity.name), ())
    return any(each[:2] in (("symbol", entity.qualified_name), ("name", entity.qualified_name)) for each in declared)


def _module(path: str, group: str) -> str:
    return folder_of(path) if name_of(_stem(path)) in (group, "index") else _stem(path)


def _stem(path: str) -> str:
    return path[: len(path) - len(name_of(path))] + name_of(path).partition(".")[0]


def _folded(text: str) -> str:
    return "/" + text.lower().replace("-", "").replace("_", "")
