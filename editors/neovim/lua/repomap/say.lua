--- Messages to the user.
local M = {}

---@param message string
---@param level integer
local function notify(message, level)
  vim.notify("repomap: " .. message, level)
end

--- Cut to one line, because a longer message stops the editor until a key is pressed.
---@param message string
---@param level? integer
function M.briefly(message, level)
  local room = vim.v.echospace - #"repomap: …"
  if vim.fn.strchars(message) > room then
    message = vim.fn.strcharpart(message, 0, room) .. "…"
  end
  notify(message, level or vim.log.levels.INFO)
end

--- In full, since it ends with the remedy.
---@param message string
function M.trouble(message)
  notify(message, vim.log.levels.WARN)
end

---@param target { path: string, symbol: string }
---@return string
function M.name_of(target)
  return target.symbol ~= "" and target.symbol or target.path
end

--- The word that marks a guess, laid out by `format`; "" for what is known.
---@param row { confidence: string }
---@param format string
---@return string
function M.guess(row, format)
  return (row.confidence == "possible" or row.confidence == "likely") and format:format(row.confidence) or ""
end

---@param count integer
---@param noun string
---@return string
function M.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

return M
