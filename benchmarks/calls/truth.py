#!/usr/bin/env python3
"""Print what a compiler or language server says that each call in a project calls.

Each line is JSON: the call's path, line and name, then the definition's path ("" outside the project), line and name.
A call that the tool cannot resolve is left out. The tool must be on PATH: pyright-langserver, node with `typescript`
on NODE_PATH, go, java, rust-analyzer or dotnet.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from language_servers import print_definitions

HERE = Path(__file__).resolve().parent


def dotnet(root: Path) -> None:
    """Build in a copy, since the build leaves its output beside the project."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("Calls.cs", "Calls.csproj"):
            shutil.copy(HERE / name, folder)
        subprocess.run(["dotnet", "build", "--source", folder, "-o", "out"], cwd=folder, check=True, stdout=2)
        subprocess.run(["dotnet", "out/Calls.dll", root], cwd=folder, check=True)


TOOLS = {
    "python": lambda root: print_definitions(root, ["pyright-langserver", "--stdio"], "py", "python"),
    "rust": lambda root: print_definitions(root, ["rust-analyzer"], "rs", "rust"),
    "typescript": lambda root: subprocess.run(["node", HERE / "calls.cjs", root], check=True),
    "go": lambda root: subprocess.run(["go", "run", HERE / "calls.go", root], check=True),
    "java": lambda root: subprocess.run(["java", HERE / "Calls.java", root], check=True),
    "csharp": dotnet,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=TOOLS)
    parser.add_argument("root", type=Path)
    args = parser.parse_args()
    TOOLS[args.language](args.root.resolve())


if __name__ == "__main__":
    main()
