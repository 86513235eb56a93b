--- No `filetypes`: the server reads files of every type.
---@type vim.lsp.Config
return {
  cmd = { "repomap", "lsp" },
  root_dir = function(buffer, on_dir)
    local root = require("repomap.project").root_of_file(buffer)
    if root then
      on_dir(root)
    end
  end,
  on_exit = function(code, signal, client_id)
    vim.schedule(function()
      require("repomap.server").note_exit(client_id, code, signal)
    end)
  end,
}
