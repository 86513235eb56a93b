--- What the user is pointing at.
local project = require("repomap.project")
local say = require("repomap.say")

local M = {}

--- The server may not have chosen its encoding yet, so the column is counted later.
---@return (fun(encoding: string): lsp.TextDocumentPositionParams)? params nil, with a message, outside a file
function M.position()
  local document = M.document()
  if not document then
    return nil
  end
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local line = vim.api.nvim_get_current_line()
  return function(encoding)
    local position = { line = row - 1, character = vim.str_utfindex(line, encoding, column, false) }
    return { textDocument = document, position = position }
  end
end

--- Return the params of a request about `target`, or without one about the symbol under the cursor.
---@param target string?
---@param more table
---@param key? string under which the target goes, if not "target"
---@return (fun(encoding: string): table)? params nil, with a message, outside a file
function M.params_about(target, more, key)
  local position = not target and M.position()
  if target or position then
    return function(encoding)
      return vim.tbl_extend("error", position and position(encoding) or { [key or "target"] = target }, more)
    end
  end
end

---@return lsp.TextDocumentIdentifier? document nil, with a message, outside a file
function M.document()
  if project.file_of(0) then
    return { uri = vim.uri_from_bufnr(0) }
  end
  say.trouble("This buffer is not a file. Open one first.")
end

--- The text of a command's range: the last selection if the range is that, else whole lines.
---@param first integer
---@param last integer
---@return string
function M.text_of_range(first, last)
  local from, to = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  local is_selection = from[2] == first and to[2] == last and vim.fn.visualmode() ~= ""
  local lines = is_selection and vim.fn.getregion(from, to, { type = vim.fn.visualmode() })
    or vim.api.nvim_buf_get_lines(0, first - 1, last, false)
  return table.concat(lines, "\n")
end

return M
