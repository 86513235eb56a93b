"""Drive a real Neovim as its user does: type, wait, and look."""

import re
import socket
from pathlib import Path

import pynvim

from support import eventually

PLUGIN = Path(__file__).parents[2] / "editors" / "neovim"


def connect(path):
    def is_listening():
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(path)) == 0

    eventually(is_listening)
    return pynvim.attach("socket", path=str(path))


class Neovim:
    def __init__(self, api, root):
        self.api = api
        self.root = root
        self.command = api.command
        self.lua = api.exec_lua
        eventually(lambda: api.vvars["vim_did_enter"])
        self.lua("_G.messages = {}; vim.notify = function(message) table.insert(_G.messages, message) end")

    def type(self, keys):
        self.api.feedkeys(self.api.replace_termcodes(keys), "tx", False)

    def edit(self, path, line=1, column=0):
        self.command(f"edit {self.api.funcs.fnameescape(str(self.root / path))}")
        self.api.current.window.cursor = (line, column)

    def cursor(self):
        """The file, the line from 1 and the byte from 0."""
        return self._relative(self.api.current.buffer.name), *self.api.current.window.cursor

    def quickfix(self, title):
        """Wait for a list whose title holds `title`, and return its rows as (file, line, text)."""
        eventually(lambda: title in self.api.funcs.getqflist({"title": 0})["title"])
        name = self.api.api.buf_get_name
        return [(self._relative(name(row["bufnr"])), row["lnum"], row["text"]) for row in self.api.funcs.getqflist()]

    def message(self, part):
        return eventually(lambda: next((text for text in self.lua("return _G.messages") if part in text), None))

    def text(self, part):
        """Wait until the current buffer holds `part`, and return all of it."""
        return eventually(lambda: part in (text := "\n".join(self.api.current.buffer[:])) and text)

    def press(self, keys, *, on):
        """Wait for a line that matches the pattern `on`, and type `keys` there."""
        row = eventually(
            lambda: next((at for at, line in enumerate(self.api.current.buffer[:], 1) if re.search(on, line)), 0)
        )
        self.api.current.window.cursor = (row, 0)
        self.type(keys)

    def _relative(self, name):
        return name.removeprefix(f"{self.root}/")
