"""What a configuration file in JavaScript, JSON or YAML exports, as far as its text shows."""

import json
import re
from typing import Any, NamedTuple

from repomap.frameworks.documents import pairs_of, words_in, yaml_document
from repomap.frameworks.framework import JAVASCRIPT
from repomap.frameworks.model import Project
from repomap.languages.manifests import read_json
from repomap.languages.model import WHOLE
from repomap.languages.neutral import nodes
from repomap.languages.parsing import neutral_tree

UNKNOWN = None  # as a key, it says that a table may have more keys
_REGEX_LITERAL = re.compile(r"([:\[,=]\s*)/(?![/*])((?:[^/\\\n]|\\.){1,200})/([a-z]*)(?=\s*[,;\]}\n])")
_MOST_STEPS = 20_000
_MAX_DEPTH = 60


class RegExp(NamedTuple):
    pattern: str


def exported_value(project: Project, path: str) -> Any:
    """Return plain lists, tables and strings, with UNKNOWN for whatever is computed."""
    if path not in project.files:
        return UNKNOWN
    if project.files[path].language in JAVASCRIPT:
        return _Evaluation(project).of_name(path, nodes.DEFAULT_EXPORT, 0)
    if path.endswith((".yml", ".yaml")):
        return {key.value: list(words_in(value)) for key, value in pairs_of(yaml_document(project.text(path)))}
    return read_json(project.text(path))


def merged(values: list[Any]) -> dict[Any, Any]:
    """Return the tables as one, with later keys winning."""
    found: dict[Any, Any] = {}
    for each in values:
        found |= each if isinstance(each, dict) else merged(each) if isinstance(each, list) else {UNKNOWN: UNKNOWN}
    return found


def _deeply_merged(first: Any, second: Any) -> Any:
    if isinstance(first, dict) and isinstance(second, dict):
        return first | {
            key: _deeply_merged(first[key], value) if key in first else value for key, value in second.items()
        }
    return first + second if isinstance(first, list) and isinstance(second, list) else second


class _Evaluation:
    def __init__(self, project: Project) -> None:
        self._project, self._steps = project, 0
        self._assigned: dict[str, dict[str, nodes.Node]] = {}

    def of_name(self, path: str, name: str, depth: int) -> Any:
        if path not in self._assigned:
            self._assigned[path] = self._assignments(path)
        if name in self._assigned[path]:
            return self._value(path, self._assigned[path][name], depth)
        for binding in (each for link in self._project.links(path) for each in link.bindings if each.local == name):
            if depth < _MAX_DEPTH and binding.target in self._project.files:
                original = nodes.DEFAULT_EXPORT if binding.original == WHOLE else binding.original
                return self.of_name(binding.target, original, depth + 1)
        return {"true": True, "false": False, "__dirname": ".", "defaultExclude": []}.get(name, UNKNOWN)

    def _assignments(self, path: str) -> dict[str, nodes.Node]:
        # The neutral tree keeps no regular expressions.
        text = _REGEX_LITERAL.sub(
            lambda found: f"{found[1]}RegExp({json.dumps('(?i)' * ('i' in found[3]) + found[2], ensure_ascii=False)})",
            self._project.text(path),
        )
        found: dict[str, nodes.Node] = {}
        ahead = [neutral_tree(self._project.files[path].language, text)]
        while ahead:
            match ahead.pop():
                case nodes.Block(parts):
                    ahead += reversed(parts)
                case nodes.Assignment(_, nodes.Call(nodes.Name("require"))):
                    pass
                case nodes.Assignment(nodes.Name(name), value):
                    found[name] = value
                case nodes.Assignment(nodes.Member(nodes.Name("module"), "exports"), value):
                    found[nodes.DEFAULT_EXPORT] = value
        return found

    def _value(self, path: str, node: nodes.Node, depth: int) -> Any:
        self._steps += 1
        if depth > _MAX_DEPTH or self._steps > _MOST_STEPS:
            return UNKNOWN

        def value(inner: nodes.Node) -> Any:
            return self._value(path, inner, depth + 1)

        match node:
            case nodes.Text(text):
                return re.sub(r"\\(.)", r"\1", text)
            case nodes.Name(name):
                return self.of_name(path, name, depth + 1)
            case nodes.Member(nodes.Name("configDefaults"), "exclude"):
                return []
            case nodes.Member(owner, name):
                return merged([value(owner)]).get(name)
            case nodes.Collection(items, pairs) if pairs:
                return merged([*map(value, items), {key: value(each) for key, each in pairs}])
            case nodes.Collection(items):
                return [part for each in map(value, items) for part in (each if isinstance(each, list) else [each])]
            case nodes.Call(callee, arguments):
                return _result(getattr(callee, "name", ""), [value(each) for each in arguments.items])
            case nodes.Function():
                return value(node.body)
            case nodes.Return(last) | nodes.Block([*_, last]):
                return value(last)
        return UNKNOWN


def _result(function: str, arguments: list[Any]) -> Any:
    """Return what a call gives. One that takes a table is held to pass it on, as `defineConfig` does."""
    if arguments and all(isinstance(each, str) for each in arguments):
        return {"RegExp": RegExp(arguments[0]), **dict.fromkeys(("join", "resolve"), "/".join(arguments))}.get(function)
    if len(arguments) == 2 and function == "mergeConfig":
        return _deeply_merged(merged(arguments[:1]), merged(arguments[1:]))
    return arguments[0] if len(arguments) == 1 else merged(arguments) if arguments else UNKNOWN
