--- The places where the system starts, and who requests and tests a route.
local places = require("repomap.places")
local project = require("repomap.project")
local say = require("repomap.say")
local server = require("repomap.server")
local trace = require("repomap.trace")

local M = {}

---@param entry table
---@return string
local function describe(entry)
  local facts = { entry.kind == "route" and entry.name or ("%s %s"):format(entry.kind, entry.name) }
  if entry.handler ~= "" and entry.handler ~= entry.name then
    facts[1] = ("%s → %s"):format(facts[1], entry.handler)
  end
  if #entry.requestedBy > 0 then
    table.insert(facts, "requested from " .. say.count(#entry.requestedBy, "place"))
  end
  if #entry.testedBy > 0 then
    table.insert(facts, "tested in " .. say.count(#entry.testedBy, "place"))
  end
  return table.concat(facts, " · ")
end

---@param entry table
---@return repomap.List
local function requesters_of(entry)
  local found = {}
  for _, group in ipairs({ { entry.requestedBy, "requests " }, { entry.testedBy, "tests " } }) do
    for _, each in ipairs(group[1]) do
      table.insert(found, { location = each.location, path = each.path, text = group[2] .. entry.name })
    end
  end
  local notice = #found == 0 and ("No request for %s is known."):format(entry.name) or nil
  return { title = "Requests for " .. entry.name, places = found, notice = notice }
end

---@param query string?
---@param options { kind?: string, results?: "quickfix"|"select" }
function M.entries(query, options)
  local root = project.root()
  server.ask(root, "repomap/entries", { query = query, kind = options.kind }, function(answer, client)
    local function trace_entry(row)
      local entry = answer.entries[row]
      trace.show(root, function()
        return { from = ("%s:%d"):format(entry.path, entry.line) }
      end)
    end
    local function list_requesters(row)
      places.show(requesters_of(answer.entries[row]), client.offset_encoding)
    end
    places.show({
      title = "Entry points",
      notice = answer.notice,
      places = vim.tbl_map(function(entry)
        return { location = entry.location, path = entry.path, text = describe(entry) }
      end, answer.entries),
      keys = {
        T = { "trace", trace_entry },
        R = { "requests and tests", list_requesters },
      },
    }, client.offset_encoding, options.results)
  end)
end

return M
