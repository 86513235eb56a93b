"""YAML and JSON files as trees whose nodes know their lines."""

import re

import yaml

from repomap.frameworks.model import METHODS, Project

_MOST_NODES = 2_000  # of one value, which aliases can multiply
_MAX_YAML_CHARS = 300_000
_OPENAPI_NAME = re.compile(r"(?i)(?:api|swagger)[^/]*(?:/[^/]*)?\.(?:ya?ml|json)$")


def yaml_document(text: str) -> yaml.Node | None:
    """Return the tree of a YAML or JSON text, or None if it is malformed or too long."""
    try:
        node: yaml.Node | None = (
            yaml.compose(text.replace("\t", " "), yaml.SafeLoader) if len(text) < _MAX_YAML_CHARS else None
        )
    except (yaml.YAMLError, RecursionError):
        return None
    return node


def pairs_of(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return [(key, value) for key, value in pairs if isinstance(key, yaml.ScalarNode)]


def value_at(node: yaml.Node | None, *keys: str) -> yaml.Node | None:
    for key in keys:
        node = next((value for name, value in pairs_of(node) if name.value == key), None)
    return node


def scalars_in(node: yaml.Node | None, *keys: str) -> list[yaml.ScalarNode]:
    """Return the strings in a value and its lists, and in its maps under one of `keys`."""
    found, ahead = [], [node]
    for _ in range(_MOST_NODES):
        if not ahead:
            break
        each = ahead.pop()
        if isinstance(each, yaml.ScalarNode):
            found.append(each)
        else:
            inner = (
                each.value if isinstance(each, yaml.SequenceNode) else [v for k, v in pairs_of(each) if k.value in keys]
            )
            ahead += reversed(inner)
    return found


def words_in(node: yaml.Node | None, *keys: str) -> tuple[str, ...]:
    return tuple(each.value for each in scalars_in(node, *keys))


def openapi_operations(project: Project) -> dict[str, tuple[str, str]]:
    """Return the HTTP method and the path of each operation in the workspace's OpenAPI files, by its ID."""
    texts = (project.text(path) for path in project.files if _OPENAPI_NAME.search(path))
    return {
        name: (method.value.upper(), url.value)
        for text in texts
        if "operationId" in text
        for url, operations in pairs_of(value_at(yaml_document(text), "paths"))
        for method, operation in pairs_of(operations)
        if method.value.upper() in METHODS
        for name in words_in(value_at(operation, "operationId"))
    }
