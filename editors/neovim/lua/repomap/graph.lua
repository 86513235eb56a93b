--- What a change reaches, and how one file comes to depend on another.
local cursor = require("repomap.cursor")
local places = require("repomap.places")
local project = require("repomap.project")
local say = require("repomap.say")
local server = require("repomap.server")

local M = {}

---@class repomap.ImpactOptions
---@field depth? integer
---@field results? "quickfix"|"select"

local GROUPS = {
  { "dependents", "dependent" },
  { "tests", "test" },
  { "documents", "document" },
  { "dependencies", "dependency" },
}

---@param impact table a reply to repomap/impact
---@return repomap.List
local function impact_list(impact)
  local found = {}
  for _, group in ipairs(GROUPS) do
    for _, row in ipairs(impact[group[1]]) do
      local role = group[1] == "dependencies" and "depends on " .. row.path or group[2]
      local via = row.distance > 1 and " via " .. vim.fs.basename(row.via) or ""
      local text = ("%s%s%s · %s"):format(role, via, row.confirmed and "" or ", by name only", vim.trim(row.text))
      local path = group[1] == "dependencies" and row.via or row.path
      table.insert(found, { location = row.location, path = path, text = text })
    end
  end
  local name = impact.target.symbol ~= "" and impact.target.symbol or impact.target.path
  local title = ("Impact of %s: %s, %s"):format(
    name,
    say.count(#impact.dependents, "dependent"),
    say.count(#impact.tests, "test")
  )
  return { title = title, places = found, notice = impact.notice == "" and #found == 0 and title or impact.notice }
end

---@param target string? a file, a folder or a symbol; without one, the symbol under the cursor
---@param options repomap.ImpactOptions
function M.impact(target, options)
  local position = not target and cursor.position()
  if not (target or position) then
    return
  end
  server.ask(project.root(), "repomap/impact", function(encoding)
    local params = position and position(encoding) or {}
    return vim.tbl_extend("error", params, { target = target, depth = options.depth })
  end, function(impact, client)
    places.show(impact_list(impact), client.offset_encoding, options.results)
  end)
end

---@param from string? without one, the current file
---@param to string
function M.path(from, to)
  if not (from or cursor.document()) then
    return
  end
  from = from or project.file_of(0) --[[@as string]]
  local title = ("Path: %s → %s"):format(vim.fn.fnamemodify(from, ":."), vim.fn.fnamemodify(to, ":."))
  server.ask(project.root(), "repomap/path", { from = from, to = to }, function(chain, client)
    local hops = vim.tbl_map(function(hop)
      return { location = hop.location, path = hop.from, text = ("→ %s · %s"):format(hop.to, vim.trim(hop.text)) }
    end, chain.hops)
    local list = { title = title, places = hops, notice = chain.notice, is_doubtful = not chain.found }
    places.show(list, client.offset_encoding)
  end)
end

return M
