import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from editors.neovim import PLUGIN, Neovim, connect
from editors.shop import SHOP
from support import PATIENCE_SECONDS, REPOMAP, write_files


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.programs)


@pytest.fixture
def start_neovim(isolated, root, request, monkeypatch):
    """start_neovim() opens headless Neovim, with the plugin and no other configuration, in a small project.

    It searches by words alone, unless the test asks for `settings`, which hold the model.
    """
    if "settings" not in request.fixturenames:
        monkeypatch.setenv("REPOMAP_WORDS_ONLY", "1")
    with contextlib.ExitStack() as stack:

        def start_neovim(*arguments, files=SHOP, cwd=root, variables=None):
            write_files(root, files)
            socket = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "nvim"
            folders = {f"XDG_{name}_HOME": str(isolated / name.lower()) for name in ("DATA", "STATE", "CACHE")}
            path = os.pathsep.join([str(Path(REPOMAP).parent), os.environ["PATH"]])
            process = subprocess.Popen(
                ["nvim", "--headless", "-n", "--listen", socket, "--cmd", f"set rtp^={PLUGIN}", *arguments],
                cwd=cwd,
                env=os.environ | folders | {"PATH": path} | (variables or {}),
                stdin=subprocess.DEVNULL,
            )
            stack.callback(process.wait, PATIENCE_SECONDS)
            stack.callback(process.terminate)
            return Neovim(stack.enter_context(connect(socket)), root)

        yield start_neovim


@pytest.fixture
def nvim(start_neovim):
    return start_neovim()
