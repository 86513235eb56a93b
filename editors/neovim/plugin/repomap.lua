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
  local keys = options.nargs == "+" and ":RepoMap%s " or "<Cmd>RepoMap%s<CR>"
  vim.keymap.set("n", plug, keys:format(name), { desc = options.desc })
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

--- A path is typed from the working folder, but the server reads a relative one from the project's root.
---@param argument string?
---@return string?
local function target(argument)
  return argument and vim.uv.fs_stat(argument) and vim.fs.abspath(argument) or argument
end

local asking = { nargs = "*", range = true, bang = true, desc = "Find where something is handled" }
command("Where", asking, function(repomap, call)
  repomap.where(question(call), { deep = call.bang })
end)

command("Paste", { register = true, desc = "Find the code for a copied trace or report" }, function(repomap, call)
  local text = require("repomap.clipboard").read(call.reg)
  if not text:find("%S") then
    return require("repomap.say").trouble("Nothing is copied. Copy a trace, a report or a message first.")
  end
  repomap.where(text)
end)

command("Similar", { desc = "Find code like the definition under the cursor" }, function(repomap)
  repomap.similar()
end)

command("Explain", { nargs = "*", range = true, desc = "Ask your chat model about the code" }, function(repomap, call)
  repomap.explain(question(call))
end)

command("Diagram", { nargs = "?", complete = "file", desc = "Show module dependencies" }, function(repomap, call)
  repomap.diagram({ focus = target(call.fargs[1]) })
end)

---@param description string
---@param has_bang? boolean
---@return vim.api.keyset.user_command
local function about_a_target(description, has_bang)
  return { nargs = "?", complete = "file", bang = has_bang, desc = description }
end

--- With a bang, the argument is a git revision.
---@param name "impact"|"tests"
---@return fun(repomap: table, call: vim.api.keyset.create_user_command.command_args)
local function of_target_or_changes(name)
  return function(repomap, call)
    if call.bang then
      repomap[name](nil, { diff = call.fargs[1] or "HEAD" })
    else
      repomap[name](target(call.fargs[1]))
    end
  end
end

command("Impact", about_a_target("List what a change reaches", true), of_target_or_changes("impact"))

command("Tests", about_a_target("Show the commands that test a change", true), of_target_or_changes("tests"))

command("References", { nargs = "?", desc = "List the uses of a symbol" }, function(repomap, call)
  repomap.references(call.fargs[1])
end)

command("Entries", { nargs = "?", desc = "List routes, commands and jobs" }, function(repomap, call)
  repomap.entries(call.args)
end)

command(
  "Trace",
  { nargs = "?", bang = true, desc = "Show the calls from here; with !, to here" },
  function(repomap, call)
    local from, to = unpack(vim.split(call.args, "%s+%->%s+"))
    repomap.trace(from ~= "" and target(from) or nil, { to = target(to), callers = call.bang })
  end
)

command("History", about_a_target("Show the commits that shaped a file or symbol"), function(repomap, call)
  repomap.history(target(call.fargs[1]))
end)

command(
  "Path",
  { nargs = "+", complete = "file", desc = "List the imports that lead to a file" },
  function(repomap, call)
    local count = #call.fargs
    if count > 2 then
      return require("repomap.say").trouble("Give one or two paths: :RepoMapPath [from] {to}")
    end
    repomap.path(target(call.fargs[count - 1]), target(call.fargs[count]))
  end
)

command("Write", { bang = true, desc = "Write repo-map.md" }, function(repomap, call)
  repomap.write_map({ force = call.bang })
end)

---@param typed string
---@return string[]
local function tiers(typed)
  return vim.tbl_filter(function(tier)
    return vim.startswith(tier, typed)
  end, { "anchor", "guardrails", "deep" })
end

command("Context", { nargs = "?", complete = tiers, desc = "Copy the context for this file" }, function(repomap, call)
  repomap.copy_context({ tier = call.fargs[1] })
end)

local describing = { nargs = "?", complete = "file", bang = true, desc = "Have your chat model describe the code" }
command("Describe", describing, function(_, call)
  require("repomap.describe").describe(target(call.fargs[1]), call.bang)
end)

command("Status", { desc = "Show the state of the index" }, function(repomap)
  repomap.status()
end)

command("Install", { bang = true, desc = "Install or update the server" }, function(repomap, call)
  repomap.install({ force = call.bang })
end)

command("Reindex", { desc = "Rebuild the index" }, function(repomap)
  repomap.reindex()
end)
