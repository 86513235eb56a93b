"""The folders that installing a workspace's projects would put on the import path."""

import re

from repomap.languages.manifests import items, read_toml, string, strings, table
from repomap.languages.workspace import Workspace, folder_of, join, name_of

_SETUP_FOLDER = re.compile(
    r"""package_dir\s*=\s*(?:\{\s*(?:""|'')\s*:\s*["']|=[ \t]*)([\w./-]+)|^where[ \t]*=[ \t]*([\w./-]+)""", re.MULTILINE
)


def declared_roots(workspace: Workspace) -> set[str]:
    roots = {folder for folder in workspace.folders if name_of(folder) in ("src", "lib", "python")}
    roots = {root for root in roots if join(root, "__init__.py") not in workspace.paths}
    roots = {root for root in roots if join(root, "../__init__.py") not in workspace.paths}
    for name in ("pyproject.toml", "setup.py", "setup.cfg", "manage.py"):
        for path in workspace.named(name):
            text = workspace.read(path)
            if name == "pyproject.toml":
                named = _pyproject_folders(text)
            else:
                named = [first or second for first, second in _SETUP_FOLDER.findall(text)]
            roots.update(join(folder_of(path), folder) for folder in (".", *named))
    return roots


def _pyproject_folders(text: str) -> list[str]:
    tool = table(read_toml(text), "tool")
    return [
        string(tool, "setuptools", "package-dir", ""),
        *strings(tool, "setuptools", "packages", "find", "where"),
        *(string(package, "from") for package in items(tool, "poetry", "packages")),
        *(folder_of(package) for package in strings(tool, "hatch", "build", "targets", "wheel", "packages")),
        *strings(tool, "pdm", "build", "package-dir"),
        *strings(tool, "maturin", "python-source"),
        *strings(tool, "uv", "build-backend", "module-root"),
        *strings(tool, "pytest", "ini_options", "pythonpath"),
        *strings(tool, "pytest", "pythonpath"),
    ]
