from editors.chat import chat_settings
from support import eventually


def test_explain_without_a_chat_model_says_why_and_lists_the_places(nvim):
    nvim.command("RepoMapExplain how are retries limited")
    assert "chat" in nvim.text("Places")
    nvim.press("<CR>", on="^shop/net/retry.py:4")
    assert nvim.cursor() == ("shop/net/retry.py", 4, 4)


def test_the_answer_streams_and_a_line_of_it_jumps_to_what_it_cites(nvim, isolated):
    with chat_settings(isolated / "config.toml", "They stop after three attempts [1].") as may_end:
        may_end.clear()
        nvim.command("RepoMapExplain how are retries limited")
        assert "That is all" not in nvim.text("They stop after")
        may_end.set()
        nvim.text("Cited")
        nvim.press("<CR>", on="three attempts `shop/net/retry.py:4-9`")
    assert nvim.cursor() == ("shop/net/retry.py", 4, 4)


def test_the_map_replaces_a_file_only_after_asking(nvim, root):
    file = root / "repo-map.md"
    file.write_text("Mine.\n")
    nvim.edit("repo-map.md")
    nvim.type("iEdited. <Esc>")
    nvim.lua("vim.ui.select = function(_, _, choose) _G.choose = choose end")
    nvim.command("RepoMapWrite")
    eventually(lambda: nvim.lua("return _G.choose ~= nil"))
    nvim.lua("_G.choose('Keep')")
    assert file.read_text() == "Mine.\n"
    nvim.lua("_G.choose('Replace')")
    assert "```mermaid" in file.read_text()
    assert "\n".join([*nvim.api.current.buffer, ""]) == file.read_text()
    nvim.command("RepoMapWrite")
    assert nvim.message("up to date")


def test_the_context_of_this_file_is_copied(nvim):
    nvim.command("RepoMapContext")
    nvim.message("not a file")
    nvim.edit("shop/net/retry.py")
    nvim.command("RepoMapContext")
    nvim.message("the context for retry.py")
    copied = nvim.api.funcs.getreg('"')
    assert "limit_retries(send)" in copied and "## Dependents\n- shop/auth/sessions.py:2" in copied
