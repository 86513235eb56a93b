local say = require("repomap.say")

local M = {}

--- To the unnamed register, and to the system's clipboard if there is one.
---@param text string
---@param what string
function M.copy(text, what)
  local has_clipboard = vim.fn.has("clipboard") == 1
  vim.fn.setreg('"', text)
  if has_clipboard then
    vim.fn.setreg("+", text)
  end
  say.briefly((has_clipboard and "Copied %s." or "Yanked %s; there is no clipboard."):format(what))
end

--- The text in a register; for "", in the system's clipboard if there is one.
---@param register string
---@return string
function M.read(register)
  local default = vim.fn.has("clipboard") == 1 and "+" or '"'
  return vim.fn.getreg(register ~= "" and register or default) --[[@as string]]
end

return M
