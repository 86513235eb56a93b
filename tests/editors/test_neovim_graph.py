from editors.browser import chromium_page
from editors.shop import SHOP
from support import eventually


def test_the_diagram_lists_modules_and_enter_opens_folders_files_and_edges(nvim):
    nvim.command("RepoMapDiagram")
    assert "flowchart" in nvim.text("→ shop/net/")
    nvim.press("<CR>", on="^shop/auth/ ")
    nvim.text("shop/auth/sessions.py")
    nvim.press("<CR>", on="→ shop/net")
    assert nvim.cursor() == ("shop/auth/sessions.py", 2, 0)
    nvim.command("wincmd p")
    nvim.press("<CR>", on="^shop/auth/passwords.py")
    assert nvim.cursor() == ("shop/auth/passwords.py", 1, 0)
    nvim.command("wincmd p")
    nvim.type("-")
    nvim.text("Dependencies of project/shop  ")
    nvim.type("gy")
    assert nvim.api.funcs.getreg('"').startswith("flowchart")


def test_a_cycle_lists_its_imports(start_neovim):
    nvim = start_neovim(files=SHOP | {"shop/net/pages.py": "\n\nimport os\nimport shop.web.views\n"})
    nvim.command("RepoMapDiagram")
    nvim.press("<CR>", on="↻")
    assert {row[:2] for row in nvim.quickfix("Imports: ")} == {
        ("shop/net/pages.py", 2),
        ("shop/web/views.py", 1),
        ("shop/auth/sessions.py", 2),
    }


def test_a_long_list_of_imports_and_the_last_level_are_explained(start_neovim):
    files = {f"{side}/m{n}.py": "import b.m0\n" if side == "a" else "x = 1" for side in "ab" for n in range(110)}
    nvim = start_neovim(files=files)
    nvim.command("RepoMapDiagram")
    nvim.press(">", on="→ b")
    assert nvim.message("draws the same")
    nvim.press("<CR>", on="→ b")
    assert len(nvim.quickfix("(100 of 110; gx shows all)")) == 100


def test_one_key_draws_the_diagram_in_a_browser_without_a_network(start_neovim):
    names = ["<b>x<!--", 'q"x\\N', "a&amp;b", "$title"]
    nvim = start_neovim(files={"core/a.js": "", **{f"{name}/m.js": "import '../core/a.js'\n" for name in names}})
    nvim.lua("vim.ui.open = function(file) _G.opened = file end")
    nvim.command("RepoMapDiagram")
    nvim.press("gx", on="^core")
    file = eventually(lambda: nvim.lua("return _G.opened"))
    with chromium_page(offline=True) as page:
        page.goto(f"file://{file}")
        assert {text.split("/")[0] for text in page.locator(".node text").all_text_contents()} == {"core", *names}
        page.locator(".node", has_text="$title").hover()
        assert page.locator(".edge.dimmed").count() == len(names) - 1


def test_impact_of_the_symbol_under_the_cursor_and_of_a_file(nvim):
    nvim.edit("shop/auth/passwords.py", 9, 6)
    nvim.command("RepoMapImpact")
    roles = {(path, text.split()[0]) for path, _, text in nvim.quickfix("Impact of check_password")}
    assert {("shop/auth/sessions.py", "dependent"), ("tests/test_passwords.py", "test")} <= roles
    nvim.command("cd shop/net | RepoMapImpact retry.py")
    assert nvim.quickfix("Impact of shop/net/retry.py")[0][:2] == ("shop/auth/sessions.py", 2)
    nvim.command("RepoMapImpact no_such_thing")
    assert nvim.message("no_such_thing")


def test_path_lists_each_import_on_the_way(nvim):
    nvim.edit("shop/web/views.py")
    nvim.command("RepoMapPath shop/net/retry.py")
    assert [row[:2] for row in nvim.quickfix("Path: ")] == [("shop/web/views.py", 1), ("shop/auth/sessions.py", 2)]
