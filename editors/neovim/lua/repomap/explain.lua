--- A chat model's short answer, above the places that it cites and was given.
local places = require("repomap.places")
local project = require("repomap.project")
local search = require("repomap.search")
local server = require("repomap.server")
local view = require("repomap.view")

local M = {}

---@type { token: string, receive: fun(part: table, encoding: string) }? the explanation that is under way
local streaming

--- Take a `repomap/explaining` notification.
---@param part table
---@param client_id integer
function M.receive(part, client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  if client and streaming and streaming.token == part.token then
    streaming.receive(part, client.offset_encoding)
  end
end

---@param query string
---@param explanation table a reply to repomap/explain
---@param encoding string
---@return repomap.Line[]
local function lines_of(query, explanation, encoding)
  local lines = { { { query, "RepoMapTitle" } }, {} }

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
        act = places.jumper(place.location, encoding),
      })
      if place.why then
        table.insert(lines, { { "  " .. place.why, "RepoMapFaint" }, act = places.jumper(place.location, encoding) })
      end
    end
  end

  for _, text in ipairs(vim.split(explanation.answer, "\n", { trimempty = true })) do
    local cited = vim.iter(explanation.citations):find(function(citation)
      return text:find(("%s:%d"):format(citation.path, citation.startLine), 1, true) ~= nil
    end)
    table.insert(lines, { { text }, act = cited and places.jumper(cited.location, encoding) })
  end
  for _, notice in ipairs({ explanation.reason, explanation.notice ~= explanation.reason and explanation.notice or "" }) do
    if notice ~= "" then
      table.insert(lines, { { notice, "RepoMapNotice" } })
    end
  end
  add_places("Cited", explanation.citations)
  local leads = explanation.found and "Leads" or "Not found; nearest leads"
  add_places(explanation.sure and "Places" or leads, explanation.hits)
  return lines
end

---@param question string?
function M.explain(question)
  local root = project.root()
  search.with_question(question, "Explain…", function(query)
    local token, so_far, buffer = tostring(vim.uv.hrtime()), {}, nil

    ---@param explanation table
    ---@param encoding string
    local function display(explanation, encoding)
      local lines = lines_of(query, explanation, encoding)
      if not buffer then
        buffer = view.open("explanation", root, lines)
      elseif vim.api.nvim_buf_is_valid(buffer) then
        view.fill(buffer, lines)
      end
    end

    local function receive(part, encoding)
      so_far = part.answer and vim.tbl_extend("force", part.answer, { answer = "", citations = {}, reason = "" })
        or so_far
      so_far.answer = so_far.answer .. (part.text or "")
      if buffer or not server.is_typing() then
        display(so_far, encoding)
      end
    end

    streaming = { token = token, receive = receive }
    server.ask(root, "repomap/explain", { query = query, progressToken = token }, function(explanation, client)
      display(explanation, client.offset_encoding)
    end)
  end)
end

return M
