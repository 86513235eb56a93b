--- How far the index has come, and what it holds.
local say = require("repomap.say")
local server = require("repomap.server")
local view = require("repomap.view")

local M = {}

local REFRESH_MS = 1000
local LABEL_WIDTH = 10

---@param counts table<string, integer>
---@return string
local function tally(counts)
  local names = vim.tbl_keys(counts)
  table.sort(names, function(a, b)
    return counts[a] > counts[b] or (counts[a] == counts[b] and a < b)
  end)
  local parts = vim.tbl_map(function(name)
    return ("%d %s"):format(counts[name], name)
  end, names)
  return table.concat(parts, ", ")
end

---@param status table a reply to repomap/status
---@return boolean
local function is_busy(status)
  return status.state == "indexing" or status.state == "embedding"
end

---@param status table
---@return repomap.Line[]
local function lines_of(status)
  local progress = is_busy(status) and status.total > 0 and (", %d of %d"):format(status.done, status.total) or ""
  local rows = { { "State", status.state .. progress, status.message } }
  if status.root then
    vim.list_extend(rows, {
      { "Project", status.root, "" },
      { "Files", tostring(status.files), tally(status.filesByExtension) },
      { "Symbols", tostring(status.symbols), tally(status.symbolsByKind) },
      { "Skipped", next(status.skipped) and tally(status.skipped) or "nothing", "" },
      { "Vectors", ("%d of %d"):format(status.embedded, status.embeddable), "" },
      { "Model", status.model, status.backend },
      { "Cache", ("%.1f MB"):format(status.cacheBytes / 1e6), status.cacheDir },
      { "Version", status.version, "" },
    })
  end
  for _, notice in ipairs(status.notices) do
    table.insert(rows, { "Notice", notice, "" })
  end
  return vim.tbl_map(function(row)
    local label = row[1] .. view.padding(row[1], LABEL_WIDTH)
    return { { label, "RepoMapTitle" }, { row[2] }, { row[3] ~= "" and "  " .. row[3] or "", "RepoMapFaint" } }
  end, rows)
end

---@param buffer integer
---@param root string
---@param status table
local function follow(buffer, root, status)
  view.fill(buffer, lines_of(status))
  local drawn = vim.b[buffer].changedtick
  local function is_current()
    return vim.api.nvim_buf_is_valid(buffer) and vim.b[buffer].changedtick == drawn
  end
  vim.defer_fn(function()
    if is_busy(status) and is_current() then
      server.request(root, "repomap/status", {}, function(failure, newer)
        if not failure and is_current() then
          follow(buffer, root, newer)
        end
      end)
    end
  end, REFRESH_MS)
end

--- The view follows the work until that is done.
---@param root string
function M.show(root)
  server.ask(root, "repomap/status", {}, function(status)
    follow(view.enter("status", root), root, status)
    vim.wo[0][0].breakindentopt = "shift:" .. LABEL_WIDTH
  end)
end

---@param root string
function M.reindex(root)
  server.ask(root, "repomap/reindex", {}, function(status)
    if status.state == "failed" then
      say.trouble(status.message)
    else
      say.briefly("Rebuilding the index. :RepoMapStatus follows it.")
    end
  end)
end

return M
