from editors.chat import chat_settings
from editors.shop import TRACE
from support import eventually, git


def test_a_question_on_the_start_screen_fills_the_quickfix_list_and_enter_jumps(nvim, settings):
    nvim.command("RepoMapWhere how are retries limited")
    path, line, text = nvim.quickfix("Where: how are retries limited")[0]
    assert (path, line) == ("shop/net/retry.py", 4)
    assert text.startswith("limit_retries · ")
    nvim.type("<CR>")
    assert nvim.cursor() == ("shop/net/retry.py", 4, 4)


def test_the_project_of_a_file_without_a_type_is_found_from_another_folder(start_neovim, root, isolated):
    git(root, "init")
    nvim = start_neovim(str(root / "NOTES"), cwd=isolated)
    nvim.command("RepoMapWhere refundPayment")
    nvim.quickfix("Where: refundPayment")
    nvim.type("<CR>")
    assert nvim.cursor() == ("données/支払 #1.js", 1, 17)


def test_the_user_can_type_meanwhile_and_the_answer_waits_for_them(nvim):
    nvim.lua("""
        vim.api.nvim_create_autocmd("LspRequest", {
          callback = function(event) _G.is_answered = event.data.request.type == "complete" end,
        })
    """)
    nvim.api.input(":RepoMapWhere check_password<CR>istill typing")
    nvim.text("still typing")
    eventually(lambda: nvim.lua("return _G.is_answered"))
    assert (nvim.api.funcs.mode(), nvim.api.funcs.getqflist()) == ("i", [])
    nvim.api.input("<Esc>")
    assert nvim.quickfix("check_password")[0][:2] == ("shop/auth/passwords.py", 9)


def test_no_argument_prompts_and_a_range_asks_with_the_selection(nvim):
    nvim.type(":RepoMapWhere<CR>hash_password<CR>")
    assert nvim.quickfix("Where: hash_password")[0][:2] == ("shop/auth/passwords.py", 4)
    nvim.command("cclose")
    nvim.edit("shop/auth/sessions.py", 7, 11)
    nvim.type("ve<Plug>(repomap-where)")
    assert nvim.quickfix("Where: limit_retries")[0][:2] == ("shop/net/retry.py", 4)


def test_select_gets_the_hits_in_the_servers_order(nvim):
    nvim.lua("""
        require("repomap").setup({ results = "select", limit = 3 })
        vim.ui.select = function(items, options, choose)
          _G.offered = vim.tbl_map(options.format_item, items)
          choose(items[1])
        end
    """)
    nvim.command("RepoMapWhere log_in")
    offered = eventually(lambda: nvim.lua("return _G.offered"))
    assert offered[0].startswith("shop/auth/sessions.py:5  log_in · ")
    assert len(offered) <= 3
    assert nvim.cursor() == ("shop/auth/sessions.py", 5, 4)


def test_filters_and_unsaved_text_reach_the_server(nvim):
    nvim.edit("shop/web/views.py")
    nvim.type("Godef reset_password(): pass<Esc>")
    nvim.lua("require('repomap').where('password', { path = 'shop/web', language = 'python' })")
    rows = nvim.quickfix("Where: password")
    assert rows[0][:2] == ("shop/web/views.py", 7)
    assert {path for path, _, _ in rows} <= {"shop/web/views.py"}


def test_not_found_is_said(nvim):
    nvim.command("RepoMapWhere launch_rocket_now")
    nvim.quickfix("Not found")
    assert nvim.message("launch_rocket_now")


def test_code_like_this(nvim):
    nvim.edit("shop/auth/passwords.py", 11, 8)
    nvim.command("RepoMapSimilar")
    places = [row[:2] for row in nvim.quickfix("Code like passwords.py:11")]
    assert ("shop/auth/passwords.py", 4) in places
    assert ("shop/auth/passwords.py", 9) not in places


def test_a_copied_trace_lands_on_its_frame(nvim):
    nvim.command("RepoMapPaste a")
    assert nvim.message("Nothing is copied")
    nvim.api.funcs.setreg("a", TRACE)
    nvim.command("RepoMapPaste a")
    assert nvim.quickfix("Where: Traceback")[0][:2] == ("shop/auth/passwords.py", 11)


def test_a_key_in_the_list_asks_again_with_hints(start_neovim, isolated):
    with chat_settings(isolated / "config.toml", "refundPayment refund"):
        nvim = start_neovim()
        nvim.command("RepoMapWhere undoing what log in did")
        plain = nvim.quickfix("Where: undoing")
        nvim.type("D")
        hinted = nvim.quickfix("hints: refundPayment refund")
        assert ["données/支払 #1.js" in [row[0] for row in rows[:3]] for rows in (plain, hinted)] == [False, True]
