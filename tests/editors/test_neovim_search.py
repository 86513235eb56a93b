from support import git


def test_a_question_on_the_start_screen_fills_the_quickfix_list_and_enter_jumps(nvim):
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
