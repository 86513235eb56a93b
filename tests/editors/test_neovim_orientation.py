from editors.chat import chat_settings
from support import eventually


def test_explain_without_a_chat_model_says_why_and_lists_the_places(nvim):
    nvim.command("RepoMapExplain how are retries limited")
    assert "chat" in nvim.text("Places")
    nvim.press("<CR>", on="^shop/net/retry.py:4")
    assert nvim.cursor() == ("shop/net/retry.py", 4, 4)


def test_a_line_of_the_answer_jumps_to_what_it_cites(nvim, isolated):
    with chat_settings(isolated / "config.toml", "They stop after three attempts [1]."):
        nvim.command("RepoMapExplain how are retries limited")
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
    nvim.command("RepoMapContext anchor")
    nvim.message("the context for retry.py")
    assert "limit_retries(send)" in nvim.api.funcs.getreg('"')
