--- A read-only buffer whose lines are coloured piece by piece, and can be acted on with <CR>.
local M = {}

---@alias repomap.Piece [string, string?] text and its highlight group

---@class repomap.Line
---@field [integer] repomap.Piece
---@field act? fun()
---@field subject? table what the line stands for

local NAMESPACE = vim.api.nvim_create_namespace("repomap")

for name, link in pairs({
  RepoMapTitle = "Title",
  RepoMapFolder = "Directory",
  RepoMapFile = "Identifier",
  RepoMapCycle = "DiagnosticError",
  RepoMapNotice = "DiagnosticWarn",
  RepoMapKey = "Special",
  RepoMapFaint = "Comment",
}) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

---@param buffer integer
---@param keys string
---@param description string
---@param run fun()
function M.map(buffer, keys, description, run)
  vim.keymap.set("n", keys, run, { buffer = buffer, nowait = true, desc = description })
end

---@param name string
---@return integer? buffer
local function find(name)
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buffer)
    return vim.api.nvim_buf_get_name(buffer) == name
  end)
end

--- The views share one window, so that they never crowd out the code.
---@param buffer integer
---@return integer window
local function enter_window(buffer)
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    if vim.bo[vim.api.nvim_win_get_buf(window)].filetype == "repomap" then
      vim.api.nvim_win_set_buf(window, buffer)
      vim.api.nvim_set_current_win(window)
      return window
    end
  end
  return vim.api.nvim_open_win(buffer, true, { win = -1, split = vim.o.columns >= 140 and "right" or "below" })
end

--- Show the view `name`, and move there.
---@param name string
---@param root string
---@return integer buffer
function M.enter(name, root)
  local address = "repomap://" .. name
  local buffer = find(address)
  if not buffer then
    buffer = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_name(buffer, address)
    vim.bo[buffer].bufhidden = "wipe"
    M.map(buffer, "q", "Close", function()
      vim.api.nvim_buf_delete(buffer, {})
    end)
  end
  vim.b[buffer].repomap_root = root
  local window = vim.fn.win_findbuf(buffer)[1]
  if window then
    vim.api.nvim_set_current_win(window)
  else
    window = enter_window(buffer)
    local looks = { number = false, relativenumber = false, list = false, spell = false, foldenable = false }
    looks = vim.tbl_extend("error", looks, { wrap = true, linebreak = true, breakindent = true, cursorline = true })
    for option, value in pairs(looks) do
      vim.wo[window][0][option] = value
    end
    vim.bo[buffer].filetype = "repomap"
  end
  return buffer
end

---@param buffer integer
---@param lines repomap.Line[]
function M.fill(buffer, lines)
  local texts, marks = {}, {}
  for row, line in ipairs(lines) do
    texts[row] = ""
    for _, piece in ipairs(line) do
      local text = piece[1]:gsub("%c", " ")
      table.insert(marks, { row - 1, #texts[row], { end_col = #texts[row] + #text, hl_group = piece[2] } })
      texts[row] = texts[row] .. text
    end
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_clear_namespace(buffer, NAMESPACE, 0, -1)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, texts)
  vim.bo[buffer].modifiable = false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, unpack(mark))
  end
  M.map(buffer, "<CR>", "Open what is on this line", function()
    local act = lines[vim.fn.line(".")].act
    if act then
      act()
    end
  end)
end

--- Show `lines` in the view `name`, from the top.
---@param name string
---@param root string
---@param lines repomap.Line[]
---@return integer buffer
function M.open(name, root, lines)
  local buffer = M.enter(name, root)
  M.fill(buffer, lines)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  return buffer
end

--- Map keys that act on the subject of the cursor's line, if it has one.
---@param buffer integer
---@param lines repomap.Line[]
---@param keys string
---@param description string
---@param run fun(subject: table)
function M.map_subject(buffer, lines, keys, description, run)
  M.map(buffer, keys, description, function()
    local subject = lines[vim.fn.line(".")].subject
    if subject then
      run(subject)
    end
  end)
end

---@param keys [string, string][] each with what it does
---@return repomap.Line
function M.key_line(keys)
  local line = {}
  for _, key in ipairs(keys) do
    vim.list_extend(line, { { key[1], "RepoMapKey" }, { (" %s  "):format(key[2]), "RepoMapFaint" } })
  end
  return line
end

---@param heading string
---@param lines repomap.Line[]
---@return repomap.Line[] lines none if the section is empty
function M.section(heading, lines)
  return #lines > 0 and vim.list_extend({ {}, { { heading, "RepoMapTitle" } } }, lines) or {}
end

---@param notice string
---@return repomap.Line[]
function M.notice_lines(notice)
  return notice ~= "" and { {}, { { notice, "RepoMapNotice" } } } or {}
end

---@param text string
---@param width integer
---@return string spaces that bring `text` to `width` cells
function M.padding(text, width)
  return (" "):rep(width - vim.fn.strdisplaywidth(text))
end

return M
