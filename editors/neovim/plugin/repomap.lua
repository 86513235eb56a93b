if vim.g.loaded_repomap then
  return
end
vim.g.loaded_repomap = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("repomap needs Neovim 0.11 or later.", vim.log.levels.WARN)
  return
end

---@param name string
---@param options vim.api.keyset.user_command
---@param run fun(repomap: table, call: vim.api.keyset.create_user_command.command_args)
local function command(name, options, run)
  vim.api.nvim_create_user_command("RepoMap" .. name, function(call)
    run(require("repomap"), call)
  end, options)
  local plug = ("<Plug>(repomap-%s)"):format(name:lower())
  vim.keymap.set("n", plug, ("<Cmd>RepoMap%s<CR>"):format(name), { desc = options.desc })
  if options.range then
    vim.keymap.set("x", plug, (":RepoMap%s<CR>"):format(name), { desc = options.desc, silent = true })
  end
end

---@param call vim.api.keyset.create_user_command.command_args
---@return string
local function question(call)
  local selected = call.range > 0 and require("repomap.cursor").text_of_range(call.line1, call.line2) or ""
  return call.args .. " " .. selected
end

command("Where", { nargs = "*", range = true, desc = "Find where something is handled" }, function(repomap, call)
  repomap.where(question(call))
end)

command("Similar", { desc = "Find code like the definition under the cursor" }, function(repomap)
  repomap.similar()
end)
