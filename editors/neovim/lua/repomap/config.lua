--- The user's options. A bad one gives a message and keeps its default.
local M = {}

---@class repomap.Options
---@field results? "quickfix"|"select" where lists of places go
---@field limit? integer hits for a question

local DEFAULTS = { results = "quickfix", limit = 8 }

---@type table<string, fun(value: any): boolean, string>
local CHECKS = {
  results = function(value)
    return value == "quickfix" or value == "select", '"quickfix" or "select"'
  end,
  limit = function(value)
    return type(value) == "number" and value >= 1 and value % 1 == 0, "a whole number from 1"
  end,
}

M.options = vim.deepcopy(DEFAULTS)

---@type string[]
M.problems = {}

---@param options repomap.Options
function M.set(options)
  M.options, M.problems = vim.deepcopy(DEFAULTS), {}
  for name, value in vim.spairs(options) do
    local is_valid, wanted = false, nil
    if CHECKS[name] then
      is_valid, wanted = CHECKS[name](value)
    end
    if is_valid then
      M.options[name] = value
    elseif wanted then
      table.insert(M.problems, ("The option `%s` must be %s."):format(name, wanted))
    else
      table.insert(M.problems, ("There is no option `%s`: see :help repomap.setup()."):format(name))
    end
  end
end

return M
