import re

import psutil
from filelock import FileLock

from editors.neovim import PLUGIN
from offline_install import offline_variables
from repomap import __version__
from repomap.base.folders import workspace_folder
from support import eventually, write_files


def test_status_follows_the_index_until_it_is_ready_and_health_reports_it(nvim, root, settings):
    nvim.command("RepoMapReindex")
    nvim.message("Rebuilding")
    nvim.command("RepoMapStatus")
    assert re.search(r"Files +11 +9 \.py", nvim.text("State     ready"))
    nvim.command("checkhealth repomap")
    report = nvim.text(f"{root}: ready")
    assert "ERROR" not in report


def test_a_missing_server_and_a_bad_option_give_the_remedy(nvim):
    nvim.lua("vim.lsp.config('repomap', { cmd = { 'no-such-repomap', 'lsp' } })")
    nvim.lua("require('repomap').setup({ results = 'popup' })")
    nvim.command("RepoMapWhere anything")
    assert "Install it" in nvim.message("`no-such-repomap` was not found")
    nvim.command("checkhealth repomap")
    assert "`results` must be" in nvim.text("`no-such-repomap` was not found")


def test_a_server_that_dies_at_its_start_is_reported(nvim):
    nvim.lua("vim.lsp.config('repomap', { cmd = { 'sh', '-c', 'exit 3' } })")
    nvim.command("RepoMapDiagram")
    assert ":checkhealth repomap" in nvim.message("The server stopped (exit code 3)")


def test_a_crash_fails_the_open_request_and_the_next_command_recovers(nvim):
    nvim.command("RepoMapWhere log_in")
    nvim.quickfix("log_in")
    (server,) = psutil.Process(nvim.api.funcs.getpid()).children()
    server.suspend()
    nvim.command("RepoMapWhere hash_password")
    server.kill()
    assert "starts it again" in nvim.message("The server stopped")
    nvim.command("RepoMapWhere check_password")
    assert nvim.quickfix("check_password")[0][:2] == ("shop/auth/passwords.py", 9)


def test_once_enabled_it_starts_with_a_file_and_commands_share_that_server(start_neovim):
    nvim = start_neovim("--cmd", "lua vim.lsp.enable('repomap')", "shop/web/views.py", "-c", "RepoMapWhere log_in")
    nvim.quickfix("log_in")
    nvim.command("wincmd p | edit shop/net/retry.py")
    eventually(lambda: nvim.lua("return #vim.lsp.get_clients({ bufnr = 0 })"))
    assert len(psutil.Process(nvim.api.funcs.getpid()).children()) == 1


def test_the_help_covers_every_command_and_function(nvim):
    tags = set(re.findall(r"\*(\S+)\*", (PLUGIN / "doc" / "repomap.txt").read_text()))
    assert tags == {line.split()[0] for line in (PLUGIN / "doc" / "tags").read_text().splitlines()}, "run :helptags"
    commands = {f":{name}" for name in nvim.api.api.get_commands({}) if name.startswith("RepoMap")}
    functions = {f"repomap.{name}()" for name in nvim.lua("return vim.tbl_keys(require('repomap'))")}
    assert {":RepoMapWhere", "repomap.where()"} <= commands | functions <= tags


def test_from_a_bare_profile_to_a_first_answer(start_neovim, isolated, tmp_path):
    variables = offline_variables(tmp_path / "offline")
    nvim = start_neovim(variables=variables)
    nvim.command("RepoMapWhere log_in")
    assert ":RepoMapInstall" in nvim.message("`repomap` was not found")
    nvim.lua("vim.ui.select = function(choices, _, choose) choose(choices[1]) end")
    nvim.command("RepoMapInstall")
    nvim.message("Installing repomap")
    assert nvim.message(" installed.") == "repomap: The server is installed."
    for editor in (nvim, start_neovim(variables=variables)):
        editor.command("RepoMapWhere log_in")
        assert editor.quickfix("log_in")[0][:2] == ("shop/auth/sessions.py", 5)
    assert (isolated / "data/nvim/repomap/server/bin/repomap").exists()
    is_too_old = "return require('repomap.install').is_too_old(...)"
    assert [nvim.lua(is_too_old, version) for version in ("0.1.0", __version__, "")] == [True, False, False]


def test_an_open_list_improves_as_a_file_is_indexed_and_embedded(nvim, root, settings):
    nvim.command("RepoMapWhere log_in")
    nvim.quickfix("log_in")
    with FileLock(workspace_folder(settings.cache_dir, root) / "index.sqlite.lock"):
        write_files(root, {f"{at}.csv": "1,2\n" * 140_000 for at in range(4)})  # too much to lay over the index
        write_files(root, {"shop/images.py": "def make_thumbnail(photo, width):\n    return photo.resize(width)\n"})
        nvim.command("RepoMapWhere shrinking pictures")
        assert all(row[0] != "shop/images.py" for row in nvim.quickfix("shrinking pictures"))
    eventually(lambda: [row[0] for row in nvim.quickfix("shrinking pictures")[:1]] == ["shop/images.py"])
    assert nvim.api.funcs.getqflist({"winid": 0})["winid"]
