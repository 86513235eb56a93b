--- Questions, and code like this.
local config = require("repomap.config")
local cursor = require("repomap.cursor")
local places = require("repomap.places")
local project = require("repomap.project")
local server = require("repomap.server")

local M = {}

local TITLE_CHARACTERS = 80

---@class repomap.SearchOptions: repomap.Options
---@field path? string|string[] folders, files or globs
---@field language? string|string[]
---@field hints? string|string[] words that the code may use
---@field deep? boolean ask again, with hints from the chat model

---@class repomap.Hit
---@field path string
---@field startLine integer
---@field endLine integer
---@field location lsp.Location
---@field symbol string
---@field why string

---@class repomap.Answer
---@field found boolean
---@field hits repomap.Hit[]
---@field notice string
---@field hints string[]

---@param options repomap.SearchOptions
---@return table
local function filters(options)
  return { limit = options.limit or config.options.limit, path = options.path, language = options.language }
end

---@param hit repomap.Hit
---@return string
local function describe(hit)
  return hit.symbol == "" and hit.why or ("%s · %s"):format(hit.symbol, hit.why)
end

---@param title string
---@param options repomap.SearchOptions
---@param deepen? fun()
---@return fun(answer: repomap.Answer, client: vim.lsp.Client)
local function shower(title, options, deepen)
  return function(answer, client)
    local hints = #answer.hints > 0 and " · hints: " .. table.concat(answer.hints, " ") or ""
    local list = {
      title = (answer.found and "" or "Not found; nearest leads · ") .. title .. hints,
      deepen = deepen,
      notice = answer.notice,
      is_doubtful = not answer.found,
      places = vim.tbl_map(function(hit)
        return { location = hit.location, path = hit.path, text = describe(hit) }
      end, answer.hits),
    }
    places.show(list, client.offset_encoding, options.results)
  end
end

--- Prompts if there is no question.
---@param question string?
---@param prompt string
---@param on_question fun(question: string)
function M.with_question(question, prompt, on_question)
  if question and question:find("%S") then
    on_question(vim.trim(question))
    return
  end
  vim.ui.input({ prompt = prompt .. " (path:src/ and lang:go narrow it): " }, function(typed)
    if typed and typed:find("%S") then
      on_question(vim.trim(typed))
    end
  end)
end

---@param question string?
---@param options repomap.SearchOptions
function M.where(question, options)
  local root = project.root()
  M.with_question(question, "Where is…", function(query)
    local params = vim.tbl_extend("error", { query = query, hints = options.hints }, filters(options))
    local title = "Where: " .. vim.fn.strcharpart((query:gsub("%s+", " ")), 0, TITLE_CHARACTERS)
    local function deepen()
      server.ask(root, "repomap/where", vim.tbl_extend("error", params, { deep = true }), shower(title, options))
    end
    server.ask(root, "repomap/where", params, function(answer, client)
      shower(title, options, deepen)(answer, client)
      if options.deep then
        deepen()
      end
    end)
  end)
end

---@param options repomap.SearchOptions
function M.similar(options)
  local position = cursor.position()
  if position then
    local title = ("Code like %s:%d"):format(vim.fn.expand("%:t"), vim.fn.line("."))
    server.ask(project.root(), "repomap/similar", function(encoding)
      return vim.tbl_extend("error", position(encoding), filters(options))
    end, shower(title, options))
  end
end

return M
