--- The commits that shaped a file or a symbol, and the files that change with it.
local cursor = require("repomap.cursor")
local places = require("repomap.places")
local project = require("repomap.project")
local say = require("repomap.say")
local server = require("repomap.server")
local view = require("repomap.view")

local M = {}

local LIMIT = 50
-- Without these, a repository's own settings could name programs to run.
local GIT_SHOW = { "git", "--literal-pathspecs", "show", "--no-ext-diff", "--no-textconv", "--no-show-signature" }

---@param root string
---@param commit table
---@param older table? the commit before it, which knows the earlier path
local function show_commit(root, commit, older)
  local command = vim.list_extend(
    { unpack(GIT_SHOW) },
    { "--no-color", commit.id, "--", commit.path, older and older.path }
  )
  vim.system(
    command,
    { cwd = root, text = true },
    vim.schedule_wrap(function(done)
      if done.code ~= 0 then
        return say.trouble("git could not show the commit: " .. vim.trim(done.stderr))
      end
      local buffer = vim.api.nvim_create_buf(false, true)
      vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(done.stdout, "\n", { trimempty = true }))
      vim.api.nvim_open_win(buffer, true, { split = "above" })
      vim.bo[buffer].filetype, vim.bo[buffer].bufhidden, vim.bo[buffer].modifiable = "git", "wipe", false
      view.map(buffer, "q", "Close", vim.cmd.close)
    end)
  )
end

---@param root string
---@param history table a reply to repomap/history
---@param encoding string
---@return repomap.Line[]
local function lines_of(root, history, encoding)
  local lines = { { { "History of " .. say.name_of(history.target), "RepoMapTitle" } }, {} }
  for at, commit in ipairs(history.commits) do
    table.insert(lines, {
      { commit.id:sub(1, 8) .. " ", "RepoMapKey" },
      { commit.date .. " ", "RepoMapFaint" },
      { commit.subject },
      { ("  %s%s"):format(commit.author, commit.change == "modified" and "" or ", " .. commit.change), "RepoMapFaint" },
      act = function()
        show_commit(root, commit, history.commits[at + 1])
      end,
    })
  end
  vim.list_extend(lines, view.notice_lines(history.notice))
  local together = vim.tbl_map(function(file)
    local share = ("  %d of %d commits"):format(file.commits, file.of)
    return { { file.path, "RepoMapFile" }, { share, "RepoMapFaint" }, act = places.jumper(file.location, encoding) }
  end, history.changedWith)
  return vim.list_extend(lines, view.section("Often in the same commits", together))
end

---@param target string? without one, the symbol under the cursor
---@param options { limit?: integer }
function M.history(target, options)
  local root, params = project.root(), cursor.params_about(target, { limit = options.limit or LIMIT })
  if params then
    server.ask(root, "repomap/history", params, function(history, client)
      view.open("history", root, lines_of(root, history, client.offset_encoding))
    end)
  end
end

return M
