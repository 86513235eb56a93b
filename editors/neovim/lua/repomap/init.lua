--- The public Lua API: see :help repomap-api. Every function returns at once. Other modules are private.
local M = {}

--- Optional.
---@param options? repomap.Options
function M.setup(options)
  local config = require("repomap.config")
  config.set(options or {})
  for _, problem in ipairs(config.problems) do
    require("repomap.say").trouble(problem)
  end
end

--- Where is this handled? Prompts if there is no question.
---@param question? string
---@param options? repomap.SearchOptions
function M.where(question, options)
  require("repomap.search").where(question, options or {})
end

--- Code like the definition under the cursor.
---@param options? repomap.SearchOptions
function M.similar(options)
  require("repomap.search").similar(options or {})
end

return M
