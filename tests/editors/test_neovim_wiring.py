from editors.browser import chromium_page
from editors.shop import REQUESTERS, SHOP, commit_twice
from support import eventually, write_files


def test_from_an_entry_point_to_its_requests_its_trace_and_the_picture(start_neovim):
    nvim = start_neovim(files=SHOP | REQUESTERS)
    nvim.command("RepoMapEntries POST /login")
    assert nvim.quickfix("Entry points") == [
        ("shop/web/views.py", 4, "POST /login → login_page · requested from 1 place · tested in 1 place")
    ]
    nvim.type("R")
    assert nvim.quickfix("Requests for") == [
        ("front/form.js", 2, "requests POST /login"),
        ("tests/test_login.py", 2, "tests POST /login"),
    ]
    nvim.command("RepoMapEntries")
    nvim.quickfix("Entry points")
    nvim.type("T")
    assert "└ log_in  shop/web/views.py:6\n  ├ " in nvim.text("Calls from")
    nvim.press("<CR>", on="limit_retries")
    assert nvim.cursor()[:2] == ("shop/auth/sessions.py", 7)
    nvim.command("RepoMapTrace POST /login -> check_password")
    nvim.press("gd", on="└ check_password")
    assert nvim.cursor() == ("shop/auth/passwords.py", 9, 4)

    nvim.command("RepoMapTrace!")
    assert "submit (request)  front/form.js:2" in nvim.text("Callers of check_password")
    nvim.press(">", on="log_in")
    nvim.text("Callers of log_in")
    nvim.type("r")
    nvim.text("Calls from log_in")
    nvim.type("<")
    nvim.text("Callers of log_in")
    nvim.type("gy")
    assert nvim.api.funcs.getreg('"').startswith("flowchart")
    nvim.lua("vim.ui.open = function(file) _G.opened = file end")
    nvim.type("gx")
    file = eventually(lambda: nvim.lua("return _G.opened"))
    with chromium_page(offline=True) as page:
        page.goto(f"file://{file}")
        assert page.locator(".node text").all_text_contents() == ["log_in", "POST /login login_page", "request submit"]
        assert page.locator(".key").all_text_contents() == ["shop/auth", "shop/web", "front"]


def test_references_history_and_the_tests_for_a_change(nvim, root):
    commit_twice(root)
    nvim.edit("shop/auth/sessions.py", 7, 12)
    nvim.command("RepoMapReferences")
    assert ("shop/auth/sessions.py", 7) in [row[:2] for row in nvim.quickfix("References to limit_retries")]
    nvim.command("wincmd p | RepoMapHistory")
    assert "Open the shop  test, added" in nvim.text("History of limit_retries")
    nvim.press("<CR>", on="Raise a timeout")
    assert "-    raise Exception" in nvim.text("+    raise TimeoutError")
    nvim.type("q")

    write_files(root, {"shop/auth/passwords.py": SHOP["shop/auth/passwords.py"].replace("sha256", "sha512")})
    nvim.command("RepoMapImpact!")
    assert "shop/auth/passwords.py" in [path for path, _, _ in nvim.quickfix("Impact of 1 change")]
    nvim.type("T")
    nvim.press("<CR>", on="pytest tests/test_passwords.py")
    assert "pytest tests/test_passwords.py" in nvim.api.funcs.getreg('"')
    nvim.type("r")
    nvim.text("test session starts")
    write_files(root, {"tests/lost.test.js": 'test("has no runner", () => {});'})
    nvim.command("RepoMapTests tests/lost.test.js")
    nvim.text("Tests for tests/lost.test.js")
    nvim.command("autocmd TermClose term://*/sh* let g:status = v:event.status")
    nvim.type("R")
    assert eventually(lambda: nvim.api.vars.get("status")) == 1
    nvim.command("RepoMapTests refundPayment")
    assert "No test found\nrefundPayment" in nvim.text("Tests for refundPayment")
    nvim.command("RepoMapImpact refundPayment")
    assert nvim.quickfix("Impact of refundPayment")[0][2].startswith("not followed · ")
