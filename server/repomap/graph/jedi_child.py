"""The process in which jedi runs. It reads one JSON object a line, and answers each place in it with a line."""

import contextlib
import importlib.machinery
import json
import os
import signal
import sys
import sysconfig
from typing import Any

import jedi
from jedi.inference import InferenceState


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    setup = json.loads(sys.stdin.readline())
    _confine(setup["cache"])
    _overlay(setup["root"], setup["buffers"])
    environment = jedi.InterpreterEnvironment()
    standard_library = sysconfig.get_path("stdlib")

    def script(code: str, path: str | None, roots: list[str]) -> Any:
        folders = [standard_library, *(os.path.normpath(os.path.join(setup["root"], root)) for root in roots)]
        project = jedi.Project(setup["root"], sys_path=folders, smart_sys_path=False, load_unsafe_extensions=False)
        file = path and os.path.join(setup["root"], path)
        return jedi.Script(code, path=file, project=project, environment=environment)

    script("import typing; str().strip", None, []).goto(1, 22)  # loads the stubs that every answer needs
    _reply([])
    for line in sys.stdin:
        request = json.loads(line)
        source = script(request["text"], request["path"], request["roots"])
        for place in request["places"]:
            _reply(_definitions(source, *place))


def _confine(cache: str) -> None:
    jedi.settings.cache_directory = cache
    jedi.settings.auto_import_modules = []
    jedi.settings.dynamic_params = False  # one caller's argument does not settle a parameter's type
    jedi.settings.dynamic_params_for_other_modules = False
    jedi.settings.dynamic_array_additions = False
    # jedi asks the finders with the workspace on sys.path, and some, such as setuptools', import what they find there.
    machinery = importlib.machinery
    sys.meta_path[:] = [machinery.BuiltinImporter, machinery.FrozenImporter, machinery.PathFinder]


def _overlay(root: str, buffers: dict[str, str]) -> None:
    """Read unsaved buffers in place of their files, and keep all of the workspace out of the cache on disk."""
    parse = InferenceState.parse_and_get_code
    texts = {os.path.normpath(os.path.join(root, path)): text for path, text in buffers.items()}

    def parse_overlaid(state: Any, code: Any = None, path: Any = None, **options: Any) -> Any:
        file = str(path or getattr(options.get("file_io"), "path", ""))
        if file.startswith(root + os.sep):
            code = texts.get(file, code)
            options |= {"cache": False, "diff_cache": True}
        return parse(state, code, path, **options)

    InferenceState.parse_and_get_code = parse_overlaid


def _definitions(source: Any, line: int, column: int) -> list[tuple[str, str]]:
    """Return each definition as its file and its qualified name; none if jedi cannot tell."""
    with contextlib.suppress(Exception):  # jedi fails in many ways on odd code, RecursionError among them
        names = source.goto(line, column + 1, follow_imports=True)
        return [(str(name.module_path or ""), _qualified(name)) for name in names]
    return []


def _qualified(name: Any) -> str:
    is_attribute = name.type == "statement" and name.get_line_code()[: name.column].endswith(".")
    parts = [name.name]
    while (name := name.parent()) and name.type != "module":
        if not (is_attribute and len(parts) == 1 and name.type != "class"):  # self.x = … belongs to the class
            parts.append(name.name)
    return ".".join(reversed(parts))


def _reply(value: object) -> None:
    print(json.dumps(value), flush=True)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):
        serve()
    os._exit(0)
