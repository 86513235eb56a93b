"""Drive VS Code, as code-server in Chromium, the way its user does."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import psutil
from playwright.sync_api import expect

from support import PATIENCE_SECONDS, REPOMAP, eventually, write_files

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
USER_SETTINGS = {
    "chat.agentsControl.enabled": "hidden",
    "editor.minimap.enabled": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.autorefresh": False,
    "git.blame.statusBarItem.enabled": False,
    "remote.autoForwardPorts": False,
    "terminal.integrated.gpuAcceleration": "off",
    "workbench.reduceMotion": "on",
    "window.commandCenter": True,
    "window.dialogStyle": "custom",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


class Backend(NamedTuple):
    pid: int
    address: str


def package():
    """Build the .vsix as a user would."""
    if not (EXTENSION / "node_modules").exists():
        subprocess.run(["npm", "ci"], cwd=EXTENSION, check=True)
    subprocess.run(["npm", "run", "package"], cwd=EXTENSION, check=True)
    return EXTENSION / "repomap.vsix"


def write_settings(home, settings):
    """Like any remote VS Code, code-server reads machine-scoped settings from a file of their own."""
    machine = json.dumps({"repomap.server.path": REPOMAP} | settings)
    write_files(home / "data", {"User/settings.json": json.dumps(USER_SETTINGS), "Machine/settings.json": machine})


@contextlib.contextmanager
def code_server(home, vsix, variables):
    """All that it stores goes below `home`."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("REPOMAP_", "VSCODE_"))}
    environment |= {"EXTENSIONS_GALLERY": "{}", "XDG_CONFIG_HOME": str(home), "XDG_DATA_HOME": str(home)} | variables
    executable = shutil.which("code-server")
    assert executable, "code-server is not on PATH"
    # Some builds run on the first node on PATH, and no extension starts unless that is the one installed with them.
    environment["PATH"] = os.pathsep.join([os.path.dirname(executable), environment["PATH"]])
    command = [executable, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    subprocess.run([*command, "--install-extension", vsix], env=environment, check=True)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command += ["--bind-addr", f"127.0.0.1:{port}", "--auth", "none"]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
    process = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL)

    def is_listening():
        assert process.poll() is None, "code-server ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(is_listening)
        yield Backend(process.pid, f"http://127.0.0.1:{port}")
    finally:
        family = [process, *process.children(recursive=True)]
        for member in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


class VSCode:
    def __init__(self, page, address, **opened):
        """`opened` is `folder=` or `workspace=`."""
        self.page = page
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        self.picker = page.locator(".quick-input-widget")
        self.input = page.locator(".quick-input-box input")
        self.rows = page.locator(".quick-input-list .monaco-list-row")
        self.tabs = page.locator(".tabs-container .tab")
        self.active_tab = page.locator(".editor-group-container.active .tab.active")
        self.status = page.locator('[id="repomap.repomap.status"]')
        self.notifications = page.locator(".notifications-toasts")
        self.terminal = page.locator(".xterm-rows")
        self.diagram = page.frame_locator("iframe.webview.ready").frame_locator("#active-frame")
        page.goto(f"{address}/?{urlencode(opened)}")
        expect(self.status).to_be_visible()  # the extension is active, so the palette works

    def quick_open(self, text):
        self.page.locator(".command-center-center").click()  # keys would be lost in a webview that is loading
        self.input.fill(text)

    def explorer_menu(self, name, title):
        self.run("File: Focus on Files Explorer")
        self.page.get_by_role("treeitem", name=name, exact=True).click(button="right")
        self.page.get_by_role("menuitem", name=title).hover()
        self.page.keyboard.press("Enter")  # a menu ignores clicks for a moment after it opens

    def run(self, title):
        self.quick_open(f">{title}")
        self.row(title).click()

    def row(self, text):
        return self.rows.filter(has_text=text).first

    def ask(self, question):
        self.run("Repo Map: Where Is…")
        expect(self.input).to_have_attribute("placeholder", re.compile("Ask in your own words"))
        self.input.fill(question)

    def explain(self, question):
        self.run("Repo Map: Explain…")
        expect(self.picker).to_contain_text("narrow the search")
        self.input.fill(question)
        self.input.press("Enter")

    def line(self, pattern):
        return self.page.locator(".view-line", has_text=re.compile(pattern))

    def pane(self, name):
        return self.page.get_by_role("tree", name=name)

    def tree_row(self, pane, text):
        return self.pane(pane).get_by_role("treeitem").filter(has_text=text).first

    def open(self, name, line=1, column=1):
        self.quick_open(f"{name}:{line}:{column}")
        self.rows.filter(has_text=re.compile(f"^{re.escape(name)}")).first.click()
        self.expect_cursor(name, line, column)

    def expect_cursor(self, name, line, column):
        expect(self.picker).to_be_hidden()
        expect(self.active_tab).to_contain_text(name)
        expect(self.page.locator('[id="status.editor.selection"]')).to_have_text(
            re.compile(rf"Ln {line}, Col {column}\b")
        )

    def node(self, text):
        return self.diagram.locator("g.node").filter(has=self.diagram.locator("text", has_text=text)).first

    def click_edge(self, tooltip):
        """The middle of its bounding box, where Playwright would click, need not be on the line."""
        line = self.diagram.locator("g.edge", has_text=tooltip).locator(".target")
        middle = line.evaluate("""line => {
            const { x, y } = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
            return { x, y };
        }""")
        self.diagram.locator("body").click(position=middle)

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    @contextlib.contextmanager
    def messages_held_from(self, text):
        """Delay what the window tells extensions, from its first message with `text`, as a slow connection does.

        Yields a function that waits for that message.
        """
        link = self.page.evaluate_handle(
            """text => {
                const { send } = WebSocket.prototype;
                const link = { socket: null, held: [] };
                WebSocket.prototype.send = function (data) {
                    if (!link.socket && new TextDecoder().decode(data).includes(text)) link.socket = this;
                    this === link.socket ? link.held.push(data) : send.call(this, data);
                };
                link.release = () => {
                    WebSocket.prototype.send = send;
                    link.held.forEach(data => link.socket.send(data));
                };
                return link;
            }""",
            text,
        )
        try:
            yield lambda: eventually(lambda: link.evaluate("link => link.held.length"))
        finally:
            link.evaluate("link => link.release()")

    def reset(self):
        self.page.keyboard.press("Escape")
        if self.notifications.is_visible():
            self.run("Notifications: Clear All Notifications")
        self.run("View: Close All Editor Groups")
        expect(self.tabs).to_have_count(0)
