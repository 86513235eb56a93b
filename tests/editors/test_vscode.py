"""The packaged extension in one window with two folders."""

import json
import re
import shutil
import sys
from xml.etree import ElementTree

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from editors.browser import chromium_page
from editors.chat import chat_settings
from editors.shop import REQUESTERS, SHOP, TRACE, commit_twice
from editors.vscode import VSCode, code_server, package, write_settings
from offline_install import offline_variables
from repomap import Settings
from repomap.base.folders import workspace_folder
from repomap.semantic import stop_worker
from support import children_with, eventually, write_files

pytestmark = [pytest.mark.xdist_group("vscode"), pytest.mark.timeout(600)]

MARKUP = "<img src=x onerror=alert(1)>"
TOOLS = {
    "core/invoice.js": "export function printInvoice() {}\n",
    f"{MARKUP}/main.js": "import '../core/invoice.js'\n",
    "chosen-by-workspace": '#!/bin/sh\ntouch "$0.ran"\n',
}
# An extension that offers a language model, as Copilot's does. It tells hints from explanations by the server's prompt.
PARROT = {
    "package.json": json.dumps(
        {
            "name": "parrot",
            "publisher": "test",
            "version": "1.0.0",
            "engines": {"vscode": "^1.104.0"},
            "main": "main.js",
        }
        | {"activationEvents": ["onStartupFinished"]}
        | {"contributes": {"languageModelChatProviders": [{"vendor": "parrot", "displayName": "Parrot"}]}}
    ),
    "main.js": """
        const { lm, LanguageModelTextPart } = require("vscode");
        const model = { id: "one", name: "Parrot", family: "bird", version: "1", capabilities: {} };
        exports.activate = () => lm.registerLanguageModelChatProvider("parrot", {
          provideLanguageModelChatInformation: () => [{ ...model, maxInputTokens: 9000, maxOutputTokens: 900 }],
          provideTokenCount: async () => 1,
          async provideLanguageModelChatResponse(_, messages, __, progress) {
            const prompt = messages.at(-1).content[0].value;
            if (prompt.includes("no sentence")) return progress.report(new LanguageModelTextPart("[1] feeds a bird"));
            const hasCode = prompt.includes("def limit_retries");
            progress.report(new LanguageModelTextPart(hasCode ? "Polly counts them [1]." : "cracker attempts"));
          },
        });
    """,
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("vscode")


@pytest.fixture(scope="module")
def chat_may_end(home):
    with chat_settings(home / "config.toml", "They stop after three attempts [1].") as may_end:
        yield may_end


@pytest.fixture(scope="module")
def user_settings(home, compiled_models, chat_may_end):
    shutil.copytree(compiled_models, home / "cache" / "models")
    yield {"repomap.server.cacheDir": str(home / "cache"), "repomap.server.configFile": str(home / "config.toml")}
    stop_worker(Settings(cache_dir=home / "cache"))


@pytest.fixture(scope="module")
def backend(home, user_settings):
    write_settings(home, user_settings)
    write_files(home / "extensions" / "test.parrot-1.0.0", PARROT)
    with code_server(home, package(), offline_variables(home / "offline") | {"HOME": str(home)}) as started:
        yield started


@pytest.fixture(scope="module")
def window(home, backend):
    commit_twice(write_files(home / "store", SHOP | REQUESTERS))
    write_files(home / "tools", TOOLS)
    (home / "tools" / "chosen-by-workspace").chmod(0o755)
    workspace = {
        "folders": [{"path": "store"}, {"path": "tools"}],
        "settings": {"repomap.server.path": str(home / "tools" / "chosen-by-workspace")},
    }
    (home / "both.code-workspace").write_text(json.dumps(workspace))
    options = {"viewport": {"width": 1280, "height": 800}, "permissions": ["clipboard-read", "clipboard-write"]}
    with chromium_page(**options) as page:
        window = VSCode(page, backend.address, workspace=home / "both.code-workspace")
        expect(window.status).to_have_text("Repo Map")  # ready, so the order of hits has settled
        yield window


@pytest.fixture
def code(window):
    yield window
    window.reset()


def test_ask_pick_and_land_on_the_line(code):
    code.page.keyboard.press("Control+k")
    code.page.keyboard.press("q")
    code.input.fill("how are retries limited")
    expect(code.rows.first).to_contain_text("limit_retries")
    expect(code.rows.first).to_contain_text("store/shop/net/retry.py:4-9")
    code.input.press("Enter")
    code.expect_cursor("retry.py", 4, 5)


def test_enter_waits_for_the_last_question_and_the_second_folder_answers(code):
    code.ask("check_password")
    expect(code.rows.first).to_contain_text("check_password")
    code.input.fill("printInvoice")
    code.input.press("Enter")
    code.expect_cursor("invoice.js", 1, 17)
    expect(code.tabs).to_have_count(1)
    assert "already exists" not in "".join(code.notifications.all_text_contents())


def test_it_starts_from_the_selection_previews_and_escape_restores(code):
    code.open("sessions.py", 7, 12)
    code.page.keyboard.press("Control+d")
    code.run("Repo Map: Where Is…")
    expect(code.input).to_have_value("limit_retries")
    expect(code.active_tab).to_contain_text("retry.py")
    code.input.press("Escape")
    code.expect_cursor("sessions.py", 7, 25)
    expect(code.tabs).to_have_count(1)


def test_a_trace_from_the_clipboard_or_pasted_into_the_box_lands_on_its_frame(code):
    code.page.evaluate("text => navigator.clipboard.writeText(text)", TRACE)
    code.run("Repo Map: Find the Code for the Clipboard")
    expect(code.rows.first).to_contain_text("innermost frame")
    code.input.press("Enter")
    code.expect_cursor("passwords.py", 11, 5)
    code.reset()
    code.ask("")
    code.input.press("Control+v")
    expect(code.rows.first).to_contain_text("innermost frame")
    code.input.press("Enter")
    code.expect_cursor("passwords.py", 11, 5)


def test_a_key_in_the_picker_asks_again_with_hints(code):
    code.ask("a digest of the salt")
    expect(code.rows.first).to_contain_text("_password")
    code.input.press("Alt+Enter")
    expect(code.picker).to_contain_text("Hints: They stop after three attempts")
    expect(code.row("limit_retries")).to_contain_text("in other words: attempts")


def test_not_found_is_said_and_odd_names_open(code):
    code.ask("launch_rocket_now")
    expect(code.rows.first).to_contain_text("Not found")
    code.input.fill("refundPayment")
    expect(code.rows.first).to_contain_text("refundPayment")
    code.rows.first.click()
    code.expect_cursor("支払 #1.js", 1, 15)  # VS Code shows the emoji, two units of UTF-16, as one column


def test_the_symbol_picker_takes_an_abbreviation(code):
    code.quick_open("#chkpass")
    code.row("check_password").click()
    code.expect_cursor("passwords.py", 9, 5)


def test_a_member_is_found_by_its_class_until_its_file_is_deleted(code, home):
    write_files(home, {"store/shop/cart.py": "class Cart:\n    def weigh_parcel(self): ...\n"})
    code.quick_open("#Cart.weigh_parcel")
    code.row("Cart.weigh_parcel").click()
    code.expect_cursor("cart.py", 2, 9)
    (home / "store/shop/cart.py").unlink()
    code.ask("weigh_parcel")
    expect(code.rows.first).to_contain_text("Not found")


def test_an_open_list_improves_as_the_index_does(code, home):
    added = {f"store/{at}.csv": "1,2\n" * 140_000 for at in range(4)}  # too much to lay over the index
    added["store/shop/late.py"] = "def arrive_tardily(): ...\n"
    with FileLock(workspace_folder(home / "cache", home / "store") / "index.sqlite.lock"):
        write_files(home, added)
        code.ask("arrive_tardily")
        expect(code.rows.first).to_contain_text("Still indexing")
    expect(code.rows.first).to_contain_text("late.py")
    code.input.press("Escape")
    for path in added:
        (home / path).unlink()


def test_code_like_this(code):
    code.open("passwords.py", 11, 9)
    code.run("Repo Map: Find Code Like This")
    code.row("shop/auth/passwords.py:4").click()
    code.expect_cursor("passwords.py", 4, 5)


def test_the_diagram_opens_folders_edges_and_files_and_exports(code, home):
    code.run("Repo Map: Show Dependency Diagram")
    code.row("store").click()
    box = code.node("auth").locator("rect")
    expect(box).to_be_visible()
    expect(box).not_to_have_css("fill", "rgb(0, 0, 0)")
    canvas = code.diagram.locator("#canvas")
    fitted = canvas.bounding_box()
    code.diagram.locator("#zoom-out").click()
    smaller = canvas.bounding_box()
    assert smaller["width"] < fitted["width"]
    box.hover()
    code.page.mouse.down()
    code.page.mouse.move(smaller["x"], smaller["y"], steps=3)
    code.page.mouse.up()
    eventually(lambda: canvas.bounding_box()["x"] < smaller["x"])

    code.node("auth").click()
    expect(code.node("passwords.py")).to_be_visible()
    code.diagram.locator("#copy").click()
    eventually(lambda: "passwords.py" in code.clipboard())
    code.diagram.locator("#save").click()
    expect(code.input).to_have_value(re.compile("dependencies.svg"))
    code.input.press("Enter")
    saved = eventually(lambda: (file := home / "store" / "dependencies.svg").exists() and file.read_text())
    assert "passwords.py" in "".join(ElementTree.fromstring(saved).itertext())
    assert not re.search(r"(var|color)\(", saved)

    code.click_edge("shop/auth/sessions.py → shop/net")
    expect(code.input).to_be_focused()
    # The window blurs when a webview gets the focus, which it may then take again after the file has opened.
    blurs = code.page.evaluate_handle("() => { const all = []; onblur = () => all.push('blur'); return all }")
    code.row("shop/auth/sessions.py:2").click()
    code.expect_cursor("sessions.py", 2, 1)
    assert blurs.json_value() == []
    code.node("passwords.py").click()
    code.expect_cursor("passwords.py", 1, 1)


def test_the_diagram_follows_the_files_and_survives_a_reload(code, home):
    code.run("Repo Map: Show Dependency Diagram")
    code.row("store").click()
    code.node("web").click()
    write_files(home / "store", {"shop/web/forms.py": "import shop.net.retry\n"})
    expect(code.node("forms.py")).to_be_visible()
    write_files(home / "store", {"shop/web/forms.py": "#\n\n\n\nimport shop.net.retry\nimport shop.web.views\n"})
    expect(code.diagram.locator("g.edge", has_text="forms.py → shop/web/views.py")).to_have_count(1)
    code.click_edge("shop/web/forms.py → shop/net")
    expect(code.rows.first).to_contain_text("shop/web/forms.py:5")
    code.input.press("Escape")
    with code.page.expect_event("load"):
        code.run("Developer: Reload Window")
    expect(code.node("forms.py")).to_be_visible()
    (home / "store/shop/web/forms.py").unlink()
    expect(code.node("forms.py")).to_have_count(0)
    expect(code.status).to_have_text("Repo Map")


def test_names_in_the_diagram_stay_text(code):
    code.explorer_menu("tools", "Show Dependency Diagram")
    expect(code.node(MARKUP).locator("text")).to_have_text(MARKUP)
    assert code.diagram.locator("img").count() == 0


def test_impact_is_a_tree_whose_rows_jump(code):
    code.quick_open("#refundPayment")
    code.row("refundPayment").click()
    code.expect_cursor("支払 #1.js", 1, 15)
    code.run("Repo Map: Show Impact")
    expect(code.pane("Impact")).to_contain_text("Not Followed")
    code.open("passwords.py", 9, 7)
    code.run("Repo Map: Show Impact")
    pane = code.page.locator(".pane", has_text="Dependents")
    expect(pane.get_by_role("treeitem").first).to_contain_text("check_password")
    expect(pane).to_contain_text("test_passwords.py")
    pane.get_by_role("treeitem").filter(has_text="log_in").first.click()
    code.expect_cursor("sessions.py", 7, 34)


def test_all_commands_are_typed_as_one_that_fails(code, home):
    lost = write_files(home / "store", {"lost.test.js": 'test("has no runner", () => {});'}) / "lost.test.js"
    code.open("views.py")  # of the same folder; Quick Open may not know the new file yet
    code.run("Repo Map: Show the Impact of Uncommitted Changes")
    expect(code.tree_row("Impact", "lost.test.js")).to_be_visible()  # until then, the rows are an earlier impact's
    code.tree_row("Impact", "Commands That Run the Tests").click()
    expect(code.tree_row("Impact", "No runner is known").last).to_be_visible()
    code.tree_row("Impact", "All Commands").click()
    expect(code.terminal).to_contain_text(re.compile(r"&&\sfalse"))
    code.page.keyboard.type("; echo status $?\n")
    expect(code.terminal).to_contain_text(re.compile(r"status\s1"))
    code.run("Terminal: Kill All Terminals")
    lost.unlink()


def test_a_changes_tests_are_typed_into_a_terminal_whose_selection_can_be_asked_about(code):
    code.open("passwords.py", 11, 5)
    code.page.keyboard.insert_text("pass; ")
    code.run("Repo Map: Show the Impact of Uncommitted Changes")
    expect(code.pane("Impact")).to_contain_text(re.compile("Changes.*check_password.*Dependents"))
    code.tree_row("Impact", "Commands That Run the Tests").click()
    expect(code.tree_row("Impact", "pytest tests/test_passwords.py")).to_be_visible()
    code.run("File: Revert File")
    code.tree_row("Impact", "pytest tests/test_passwords.py").click()
    expect(code.terminal).to_contain_text(re.compile(r"[$#]\s.*pytest\stests/test_passwords.py"))

    code.page.evaluate("navigator.clipboard.writeText('mine')")
    code.page.keyboard.press("Control+u")
    code.page.keyboard.type("""PS1=; clear; printf 'File "/srv/shop/net/retry.py", line %d, in limit_retries' 9\n""")
    expect(code.terminal).to_contain_text(re.compile(r"line\s9"))
    code.run("Terminal: Select All")
    code.run("Repo Map: Find the Code for the Terminal's Selection")
    expect(code.rows.first).to_contain_text("limit_retries")
    code.input.press("Enter")
    code.expect_cursor("retry.py", 9, 5)
    assert code.clipboard() == "mine"
    code.run("Terminal: Kill All Terminals")


def test_tracing_further_follows_the_symbol_through_an_edit(code):
    code.open("passwords.py", 4, 7)
    code.run("Repo Map: Show Impact")
    target = code.page.locator(".pane", has_text="Dependents").get_by_role("treeitem").first
    expect(target).to_contain_text("hash_password")
    code.open("passwords.py", 4, 1)
    code.page.keyboard.insert_text("def inserted(): ...\n")
    code.run("Repo Map: Trace Impact One Step Further")

    def line_of_target():
        target.click()
        return code.page.locator('[id="status.editor.selection"]').inner_text()

    eventually(lambda: line_of_target().startswith("Ln 5, Col 5"))
    expect(target).to_contain_text("hash_password")
    code.run("File: Revert File")


def test_the_explorers_menu_works_on_a_folder(code):
    code.explorer_menu("core", "Show Impact")
    expect(code.page.locator(".pane", has_text="Dependents")).to_contain_text("main.js")
    code.explorer_menu("core", "Where in This Folder Is…")
    expect(code.picker).to_contain_text("Where in core Is…")
    code.input.fill("invoice")
    expect(code.rows).to_have_text([re.compile("printInvoice")])


def test_the_import_path_to_another_file(code):
    code.open("views.py")
    code.run("Repo Map: Show Import Path To…")
    expect(code.rows).to_have_text([re.compile(name) for name in ("passwords.py", "sessions.py", "retry.py")])
    code.row("shop/net/retry.py").click()
    code.row("from shop.net.retry import").click()
    code.expect_cursor("sessions.py", 2, 1)


def test_an_entry_point_leads_to_its_requests_its_trace_and_the_picture(code):
    code.open("retry.py")
    code.run("Repo Map: Go to Entry Point…")
    expect(code.rows.first).to_contain_text("requested from 1 place · tested in 1 place")
    code.input.fill("POST https://shop.example/login?next=1")
    code.input.press("Enter")
    code.expect_cursor("views.py", 4, 5)
    expect(code.pane("Trace")).to_contain_text(re.compile("log_in.*Requested By.*form.js.*Tested By.*test_login.py"))
    code.tree_row("Trace", "limit_retries").click()
    code.expect_cursor("retry.py", 4, 5)
    code.run("Repo Map: Draw the Trace")
    code.node("check_password").click()
    code.expect_cursor("passwords.py", 9, 5)
    code.run("Repo Map: Trace Callers")
    code.tree_row("Trace", "submit").click()
    code.expect_cursor("form.js", 2, 1)
    code.run("Repo Map: Switch Between Calls and Callers")
    expect(code.tree_row("Trace", "hash_password")).to_be_visible()
    code.run("Repo Map: Close Trace")


def test_a_commit_in_the_history_opens_its_change(code):
    code.open("retry.py", 4, 7)
    code.run("Repo Map: Show History")
    expect(code.pane("History")).to_contain_text(re.compile("limit_retries.*Raise a timeout.*Open the shop"))
    code.tree_row("History", "Raise a timeout").click()
    expect(code.page.locator(".monaco-diff-editor")).to_contain_text(re.compile(r"raise\sException"))
    code.run("Repo Map: Close History")


def test_an_explanation_that_ends_while_its_page_opens_is_shown(code, chat_may_end):
    """VS Code keeps the page's document for minutes, so this is the first test that explains."""
    chat_may_end.clear()
    code.open("views.py")
    with code.messages_held_from("## Places") as wait_for_page:
        code.explain("limit_retries")
        wait_for_page()
        expect(code.notifications).to_contain_text("explaining")
        chat_may_end.set()
        expect(code.notifications).to_be_hidden()
    expect(code.line(r"That\sis")).to_be_visible()


def test_an_explanation_streams_and_links_to_what_it_cites(code, chat_may_end):
    chat_may_end.clear()
    code.open("views.py")
    code.explain("how are retries limited")
    expect(code.line(r"#\show\sare\sretries")).to_be_visible()  # no longer an earlier answer
    expect(code.line(r"They\sstop\safter")).to_be_visible()
    expect(code.line(r"That\sis")).to_have_count(0)
    chat_may_end.set()
    expect(code.line(r"That\sis")).to_be_visible()
    # The links of the places are those of an earlier text until VS Code has also found the answer's.
    cited = code.page.locator('.detected-link:above(.view-line:has-text("Places"))', has_text="retry.py")
    cited.first.click()  # with Ctrl held, VS Code redraws the link under the pointer, and the click may never land
    code.run("Open Link")
    code.expect_cursor("retry.py", 4, 5)


def test_the_editors_own_model_writes_hints_and_explanations(code):
    code.open("views.py")
    code.run("Repo Map: Choose Chat Model")
    code.row("Parrot").click()
    expect(code.page.locator(".statusbar")).to_contain_text("Chat model: Parrot")
    code.explain("how are retries limited")
    expect(code.line(r"Polly\scounts\sthem\s`shop/net/retry.py")).to_be_visible()
    code.ask("a digest of the salt")
    code.input.press("Alt+Enter")
    expect(code.picker).to_contain_text("Hints: cracker attempts")


def test_the_editors_own_model_describes_the_code_only_after_asking(code, home):
    file = home / "store" / ".repomap-descriptions.tsv"
    code.open("views.py")
    code.run("Repo Map: Choose Chat Model")
    code.row("Parrot").click()
    expect(code.page.locator(".statusbar")).to_contain_text("Chat model: Parrot")
    code.run("Repo Map: Describe the Code for Search…")
    dialog = code.page.locator(".monaco-dialog-box")
    expect(dialog).to_contain_text("go to the editor's language model")
    assert not file.exists()
    dialog.get_by_role("button", name="Describe").click()
    expect(code.notifications).to_contain_text("model-written sentence")
    assert "\tfeeds a bird\n" in file.read_text()
    file.unlink()


def test_agents_are_offered_a_server_for_each_folder(code, backend, home):
    code.run("MCP: List Servers")
    expect(code.row("Repo Map: tools")).to_be_visible()
    code.row("Repo Map: store").click()
    code.row("Start Server").click()
    expect(code.line(r"Discovered\s\d+\stools")).to_be_visible()
    (server,) = children_with("mcp", backend.pid)
    assert server.cmdline()[-2:] == ["-C", str(home / "store")]
    server.kill()
    code.run("View: Toggle Panel Visibility")


def test_the_context_is_copied_and_the_map_replaces_a_file_only_after_asking(code, home):
    file = home / "store" / "repo-map.md"
    file.write_text("Mine.\n")
    code.open("sessions.py")
    code.run("Repo Map: Copy Context for This File")
    eventually(lambda: "log_in(user, password)" in code.clipboard())
    assert re.search(r"Dependents\n- shop/web/views.py.*Depends on\n- shop/auth/passwords.py", code.clipboard(), re.S)
    code.open("repo-map.md")
    code.page.keyboard.insert_text("Edited. ")
    code.run("Repo Map: Write repo-map.md")
    replace = code.page.locator(".monaco-dialog-box").get_by_role("button", name="Replace")
    expect(replace).to_be_visible()
    assert file.read_text() == "Mine.\n"
    replace.click()
    expect(code.page.locator(".view-line", has_text="Mine")).to_have_count(0)
    assert "```mermaid" in file.read_text()


def test_status_covers_both_folders_and_the_workspace_did_not_choose_the_server(code, home):
    code.status.click()
    expect(code.row("3 files")).to_be_visible()
    expect(code.row(str(home / "cache"))).to_be_visible()
    code.input.fill("Rebuild Index")
    code.row("Rebuild Index").click()
    expect(code.page.locator(".statusbar")).to_contain_text("Rebuilding the index")
    assert not (home / "tools" / "chosen-by-workspace.ran").exists()


def test_without_a_model_the_status_bar_and_the_picker_say_words_only(code, home, user_settings):
    write_settings(home, user_settings | {"repomap.server.model": str(home / "no-such-model")})
    expect(code.status).to_contain_text("words only")
    code.ask("how are retries limited")
    expect(code.picker.locator(".quick-input-title")).to_contain_text("words only")
    expect(code.rows.first).to_contain_text("limit_retries")
    write_settings(home, user_settings)
    expect(code.status).to_have_text("Repo Map")


def test_a_crashed_or_missing_server_gives_the_remedy(code, home, backend, user_settings):
    (server,) = children_with("lsp", backend.pid)
    server.kill()
    expect(code.notifications).to_contain_text("The server stopped unexpectedly. Restart it")
    expect(code.status).to_contain_text("failed")
    code.quick_open("#log_in")
    expect(code.rows.first).to_contain_text("sessions.py")
    expect(code.page.locator(".notification-list-item", has_text="stopped unexpectedly")).to_have_count(0)
    code.input.press("Escape")

    write_files(home, {"orphan": "#!/no/such/python\n", "old": "#!/bin/sh\necho repomap 0.1.0\n"})
    for name in ("orphan", "old"):
        (home / name).chmod(0o755)
    for path, cause in [
        ("no-such-repomap", "“no-such-repomap” was not found. Install it"),
        (sys.executable, "is another program: it calls itself “Python 3"),
        (str(home / "orphan"), "the interpreter that its first line names is gone"),
        (str(home / "old"), "is version 0.1.0, and this extension needs"),
    ]:
        write_settings(home, user_settings | {"repomap.server.path": path})
        expect(code.notifications).to_contain_text(cause)
        code.run("Notifications: Clear All Notifications")
    write_settings(home, user_settings)
    expect(code.status).to_have_text("Repo Map")


def test_from_no_server_to_a_first_answer(code, home, backend, user_settings):
    write_files(home, {"words.toml": "words_only = true"})
    bare = {"repomap.server.path": "", "repomap.server.configFile": str(home / "words.toml")}
    write_settings(home, user_settings | bare)
    expect(code.notifications).to_contain_text("The server is not installed.")
    code.notifications.get_by_role("button", name="Install").click()
    expect(code.notifications).to_contain_text("Installing repomap")
    expect(code.status).to_have_text("Repo Map")
    code.ask("log_in")
    expect(code.rows.first).to_contain_text("sessions.py")
    (server,) = children_with("lsp", backend.pid)
    assert server.cmdline()[0].startswith(str(home / "data"))
