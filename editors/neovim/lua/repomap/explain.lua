--- A chat model's short answer, above the places that it cites and was given.
local places = require("repomap.places")
local project = require("repomap.project")
local search = require("repomap.search")
local server = require("repomap.server")
local view = require("repomap.view")

local M = {}

---@param query string
---@param explanation table a reply to repomap/explain
---@param encoding string
---@return repomap.Line[]
local function lines_of(query, explanation, encoding)
  local lines = { { { query, "RepoMapTitle" } }, {} }

  ---@param place repomap.Hit
  ---@return fun()
  local function jump_to(place)
    return function()
      places.jump(place.location, encoding)
    end
  end

  ---@param heading string
  ---@param cited repomap.Hit[]
  local function add_places(heading, cited)
    if #cited > 0 then
      vim.list_extend(lines, { {}, { { heading, "RepoMapTitle" } } })
    end
    for _, place in ipairs(cited) do
      table.insert(lines, {
        { ("%s:%d-%d"):format(place.path, place.startLine, place.endLine), "RepoMapFile" },
        { "  " .. (place.symbol or "") },
        act = jump_to(place),
      })
      if place.why then
        table.insert(lines, { { "  " .. place.why, "RepoMapFaint" }, act = jump_to(place) })
      end
    end
  end

  for _, text in ipairs(vim.split(explanation.answer, "\n", { trimempty = true })) do
    local cited = vim.iter(explanation.citations):find(function(citation)
      return text:find(("%s:%d"):format(citation.path, citation.startLine), 1, true) ~= nil
    end)
    table.insert(lines, { { text }, act = cited and jump_to(cited) })
  end
  for _, notice in ipairs({ explanation.reason, explanation.notice ~= explanation.reason and explanation.notice or "" }) do
    if notice ~= "" then
      table.insert(lines, { { notice, "RepoMapNotice" } })
    end
  end
  add_places("Cited", explanation.citations)
  add_places(explanation.found and "Places" or "Not found; nearest leads", explanation.hits)
  return lines
end

---@param question string?
function M.explain(question)
  local root = project.root()
  search.with_question(question, "Explain…", function(query)
    server.ask(root, "repomap/explain", { query = query }, function(explanation, client)
      view.fill(view.enter("explanation", root), lines_of(query, explanation, client.offset_encoding))
      vim.api.nvim_win_set_cursor(0, { 1, 0 })
    end)
  end)
end

return M
