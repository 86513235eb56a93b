"""The folders that installing a workspace's projects would put on the import path."""

import re

from repomap.languages.manifests import items, read_toml, string, strings, table
from repomap.languages.workspace import Workspace, folder_of, join, name_of

_SETUP_FOLDER = re.compile(
    r"""package_dir\s*=\s*(?:\{\s*(?:""|'')\s*:\s*["']|=[ \t]*)([\w./-]+)|^where[ \t]*=[ \t]*([\w./-]+)""", re.MULTILINE
)
_SETUP_MAPPING = re.compile(r"package_dir\s*=\s*(?:\{([^{}]*)|((?:\n[ \t]+\S.*)+))")
_NAMED_FOLDER = re.compile(r"""(?<![\w.])([A-Za-z_][\w.]*+)["']?[ \t]*[:=][ \t]*["']?([\w./-]+)""")
_INI_PATHS = re.compile(r"^(?:pythonpath|python_paths|mypy_path)[ \t]*[=:](.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def named_packages(workspace: Workspace) -> dict[str, str]:
    """Return the folder of each package that `package-dir` installs under another name."""
    folders: dict[str, str] = {}
    for name in ("setup.py", "setup.cfg", "pyproject.toml"):
        for path in workspace.named(name):
            text = workspace.read(path)
            if name == "pyproject.toml":
                mapping = table(read_toml(text), "tool", "setuptools", "package-dir") if "package-dir" in text else {}
            else:
                mapping = dict(
                    _NAMED_FOLDER.findall(found[1] or found[2] or "") if (found := _SETUP_MAPPING.search(text)) else ()
                )
            folders |= {key: join(folder_of(path), string(mapping, key)) for key in mapping if key}
    return {package: folder for package, folder in folders.items() if folder in workspace.folders}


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
    for name in ("pytest.ini", ".pytest.ini", "tox.ini", "setup.cfg", "mypy.ini"):
        for path in workspace.named(name):
            listed = " ".join(_INI_PATHS.findall(workspace.read(path)))
            roots.update(join(folder_of(path), folder) for folder in re.findall(r"[\w./-]+", listed))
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
        *(folder for each in strings(tool, "pytest", "ini_options", "pythonpath") for folder in each.split()),
        *strings(tool, "hatch", "build", "targets", "wheel", "sources"),
        *strings(tool, "pyright", "extraPaths"),
        *strings(tool, "mypy", "mypy_path"),
        *strings(tool, "pytest", "pythonpath"),
    ]
