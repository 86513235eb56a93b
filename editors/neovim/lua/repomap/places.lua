--- Show places in the code, in the server's order, and jump to them.
local config = require("repomap.config")
local say = require("repomap.say")

local M = {}

---@class repomap.Place
---@field location lsp.Location
---@field path string relative to the project
---@field text string

---@class repomap.List
---@field title string
---@field places repomap.Place[]
---@field notice? string
---@field is_doubtful? boolean the places are only leads
---@field keys? table<string, [string, fun(row: integer)]> for the quickfix window, each with what it does

local LIST_HEIGHT = 10

--- Jump in a window that is meant for files, so that the list or view stays.
---@param location lsp.Location
---@param encoding string
function M.jump(location, encoding)
  if vim.b.repomap_root or vim.bo.buftype == "quickfix" then
    local windows = { vim.fn.win_getid(vim.fn.winnr("#")), unpack(vim.api.nvim_tabpage_list_wins(0)) }
    local window = vim.iter(windows):find(function(id)
      return id ~= 0 and vim.fn.win_gettype(id) == "" and vim.bo[vim.api.nvim_win_get_buf(id)].buftype == ""
    end)
    if window then
      vim.api.nvim_set_current_win(window)
    else
      vim.cmd("aboveleft vnew")
    end
  end
  vim.lsp.util.show_document(location, encoding, { focus = true })
end

---@param location lsp.Location
---@param encoding string
---@return fun()
function M.jumper(location, encoding)
  return function()
    M.jump(location, encoding)
  end
end

---@param place repomap.Place
---@param encoding string
---@return vim.quickfix.entry
local function to_entry(place, encoding)
  local start = place.location.range.start
  -- One at a time, since locations_to_items() sorts by file. It reads the file, which byte columns don't need.
  local column = encoding == "utf-8" and start.character + 1
    or vim.lsp.util.locations_to_items({ place.location }, encoding)[1].col
  return { filename = vim.uri_to_fname(place.location.uri), lnum = start.line + 1, col = column, text = place.text }
end

---@param list repomap.List
---@param encoding string
---@return vim.quickfix.entry[]
local function entries_of(list, encoding)
  return vim.tbl_map(function(place)
    return to_entry(place, encoding)
  end, list.places)
end

---@param list repomap.List
local function open_quickfix(list)
  vim.cmd("botright copen " .. math.min(#list.places, LIST_HEIGHT))
  vim.wo[0][0].wrap = false
  local id = vim.fn.getqflist({ id = 0 }).id
  for key, action in pairs(list.keys or {}) do
    vim.keymap.set("n", key, function()
      if vim.fn.getqflist({ id = 0 }).id == id then -- the window goes on to show other lists
        action[2](vim.fn.line("."))
      end
    end, { buffer = true, desc = action[1] })
  end
end

---@param list repomap.List
---@return string
local function title_of(list)
  local parts = { list.title }
  for key, action in vim.spairs(list.keys or {}) do
    table.insert(parts, ("%s: %s"):format(key, action[1]))
  end
  return table.concat(parts, " · ")
end

---@param list repomap.List
---@param encoding string
local function fill_quickfix(list, encoding)
  vim.fn.setqflist({}, " ", { title = title_of(list), items = entries_of(list, encoding) })
  if #list.places > 0 then
    open_quickfix(list)
  end
end

--- Return whether `id` is still the current quickfix list, and the user has neither closed it nor moved down it.
---@param id integer
---@return boolean
function M.is_untouched(id)
  local list = vim.fn.getqflist({ id = 0, idx = 0, size = 0, winid = 0 })
  local is_at_top = list.winid ~= 0 and list.idx <= 1 and vim.fn.line(".", list.winid) == 1
  return list.id == id and (list.size == 0 or is_at_top)
end

--- Put a better answer in the quickfix list `id`, without moving the cursor.
---@param id integer
---@param list repomap.List
---@param encoding string
function M.replace(id, list, encoding)
  local was_empty = vim.fn.getqflist({ size = 0 }).size == 0
  vim.fn.setqflist({}, "r", { id = id, title = title_of(list), items = entries_of(list, encoding) })
  if was_empty and #list.places > 0 and vim.fn.getcmdwintype() == "" then
    vim.api.nvim_win_call(0, function()
      open_quickfix(list)
    end)
  end
end

---@param list repomap.List
---@param encoding string
local function offer(list, encoding)
  vim.ui.select(list.places, {
    prompt = list.title,
    kind = "repomap",
    format_item = function(place)
      return ("%s:%d  %s"):format(place.path, place.location.range.start.line + 1, place.text)
    end,
  }, function(place)
    if place then
      M.jump(place.location, encoding)
    end
  end)
end

---@param list repomap.List
---@param encoding string
---@param results? "quickfix"|"select"
function M.show(list, encoding, results)
  local selects = (results or config.options.results) == "select"
  if not selects then
    fill_quickfix(list, encoding)
    vim.cmd.redraw() -- or the new window would wipe the notice
  end
  if list.notice and list.notice ~= "" then
    say.briefly(list.notice, list.is_doubtful and vim.log.levels.WARN or nil)
  end
  if selects and #list.places > 0 then
    offer(list, encoding)
  end
end

return M
