--- No `filetypes`: the server reads files of every type.
---@type vim.lsp.Config
return {
  cmd = { require("repomap.install").executable(), "lsp" },
  root_dir = function(buffer, on_dir)
    local root = require("repomap.project").root_of_file(buffer)
    if root then
      on_dir(root)
    end
  end,
  on_init = function(client)
    local version = client.server_info and client.server_info.version or ""
    if require("repomap.install").is_too_old(version) then
      require("repomap.say").trouble(
        ("The server is version %s, older than this plugin. Run :RepoMapInstall."):format(version)
      )
    end
  end,
  handlers = {
    ["repomap/explaining"] = function(_, part, context)
      require("repomap.explain").receive(part, context.client_id)
    end,
  },
  on_exit = function(code, signal, client_id)
    vim.schedule(function()
      require("repomap.server").note_exit(client_id, code, signal)
    end)
  end,
}
