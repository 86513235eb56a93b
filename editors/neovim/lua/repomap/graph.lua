--- What a change reaches, who uses a symbol, and how one file comes to depend on another.
local cursor = require("repomap.cursor")
local places = require("repomap.places")
local project = require("repomap.project")
local say = require("repomap.say")
local server = require("repomap.server")

local M = {}

---@class repomap.ImpactOptions
---@field depth? integer
---@field diff? string a git revision: the impact of all that differs from it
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
      local text = ("%s%s%s · %s"):format(role, via, say.guess(row, ", %s"), vim.trim(row.text))
      local path = group[1] == "dependencies" and row.via or row.path
      table.insert(found, { location = row.location, path = path, text = text })
    end
  end
  for _, gap in ipairs(impact.gaps) do
    table.insert(found, { location = gap.location, path = gap.path, text = "not followed · " .. gap.message })
  end
  for _, file in ipairs(impact.changedWith) do
    local text = ("in the same commits · %d of %d"):format(file.commits, file.of)
    table.insert(found, { location = file.location, path = file.path, text = text })
  end
  local title = ("Impact of %s: %s, %s"):format(
    impact.target.path == "" and say.count(#impact.changes, "change") or say.name_of(impact.target),
    say.count(#impact.dependents, "dependent"),
    say.count(#impact.tests, "test")
  )
  return { title = title, places = found, notice = impact.notice == "" and #found == 0 and title or impact.notice }
end

---@param target string? a file, a folder or a symbol; without one, the symbol under the cursor
---@param options repomap.ImpactOptions
function M.impact(target, options)
  local more = { depth = options.depth, diff = options.diff }
  local params = options.diff and more or cursor.params_about(target, more)
  if not params then
    return
  end
  server.ask(project.root(), "repomap/impact", params, function(impact, client)
    local list = impact_list(impact)
    local function show_tests()
      local path, symbol = impact.target.path, impact.target.symbol
      require("repomap.tests").tests(symbol ~= "" and path .. "::" .. symbol or path, { diff = options.diff })
    end
    list.keys = { T = { "tests to run", show_tests } }
    places.show(list, client.offset_encoding, options.results)
  end)
end

---@param target string? without one, the symbol under the cursor
---@param options { results?: "quickfix"|"select" }
function M.references(target, options)
  local params = cursor.params_about(target, {})
  if not params then
    return
  end
  server.ask(project.root(), "repomap/references", params, function(answer, client)
    local uses = vim.tbl_map(function(use)
      local text = say.guess(use, "%s · ") .. vim.trim(use.text)
      return { location = use.location, path = use.path, text = text }
    end, answer.references)
    local title = ("References to %s: %s"):format(say.name_of(answer.target), say.count(#uses, "use"))
    for _, place in ipairs(answer.unexplained) do
      local text = "unexplained · " .. vim.trim(place.text)
      table.insert(uses, { location = place.location, path = place.path, text = text })
    end
    local notice = answer.notice == "" and #uses == 0 and title or answer.notice
    places.show({ title = title, places = uses, notice = notice }, client.offset_encoding, options.results)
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
