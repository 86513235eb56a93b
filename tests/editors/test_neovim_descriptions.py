from editors.chat import chat_settings
from support import eventually


def test_code_is_described_only_after_asking(nvim, root, isolated):
    file = root / ".repomap-descriptions.tsv"
    with chat_settings(isolated / "config.toml", "[1] gives up after three attempts\n"):
        nvim.lua("vim.ui.select = function(_, options, choose) _G.prompt, _G.choose = options.prompt, choose end")
        nvim.command("RepoMapDescribe shop/net/retry.py")
        assert "go to any at http://127.0.0.1" in eventually(lambda: nvim.lua("return _G.prompt"))
        assert not file.exists()
        nvim.lua("_G.choose('Describe')")
        nvim.message("Wrote 1 sentence")
    assert file.read_text().endswith("\tgives up after three attempts\n")
