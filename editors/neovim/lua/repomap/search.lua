--- Questions, and code like this.
local config = require("repomap.config")
local cursor = require("repomap.cursor")
local places = require("repomap.places")
local project = require("repomap.project")
local server = require("repomap.server")

local M = {}

local TITLE_CHARACTERS = 80
local REFRESH_MS = { indexing = 500, embedding = 2000 }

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
---@field sure boolean
---@field deepFollows boolean
---@field hits repomap.Hit[]
---@field notice string
---@field state string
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

---@param answer repomap.Answer
---@param title string
---@param deepen? fun()
---@return repomap.List
local function list_of(answer, title, deepen)
  local hints = #answer.hints > 0 and " · hints: " .. table.concat(answer.hints, " ") or ""
  local leads = answer.found and "Not sure; leads · " or "Not found; nearest leads · "
  return {
    title = (answer.sure and "" or leads) .. title .. hints,
    keys = deepen and { D = { "ask with hints", deepen } },
    notice = answer.notice,
    is_doubtful = not answer.found,
    places = vim.tbl_map(function(hit)
      return { location = hit.location, path = hit.path, text = describe(hit) }
    end, answer.hits),
  }
end

---@param title string
---@param options repomap.SearchOptions
---@param deepen? fun()
---@return fun(answer: repomap.Answer, client: vim.lsp.Client)
local function shower(title, options, deepen)
  return function(answer, client)
    places.show(list_of(answer, title, deepen), client.offset_encoding, options.results)
  end
end

--- Ask again until the index is whole, for as long as the quickfix list `id` is untouched.
---@param root string
---@param params table
---@param state string of the last answer
---@param id integer
---@param make_list fun(answer: repomap.Answer): repomap.List
local function keep_improving(root, params, state, id, make_list)
  if REFRESH_MS[state] then
    vim.defer_fn(function()
      if places.is_untouched(id) then
        server.request(root, "repomap/where", params, function(failure, answer, client)
          if client and not failure and places.is_untouched(id) then
            places.replace(id, make_list(answer), client.offset_encoding)
            keep_improving(root, params, answer.state, id, make_list)
          end
        end)
      end
    end, REFRESH_MS[state])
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
      if options.deep or answer.deepFollows then
        deepen()
      elseif (options.results or config.options.results) == "quickfix" then
        keep_improving(root, params, answer.state, vim.fn.getqflist({ id = 0 }).id, function(better)
          return list_of(better, title, deepen)
        end)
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
