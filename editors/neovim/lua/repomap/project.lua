--- Which folder a command is about.
local M = {}

local MARKERS = { ".git", ".hg", ".jj", ".repomap.toml" }

---@param folder string
---@param path string
---@return boolean
function M.holds(folder, path)
  return vim.fs.relpath(folder, path) ~= nil
end

---@param buffer integer
---@return string? path nil unless the buffer stands for a file on disk
function M.file_of(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  if vim.bo[buffer].buftype == "" and name ~= "" and not name:find("^%a[%w+.-]+://") then
    return vim.fs.normalize(name, { expand_env = false })
  end
end

--- The server refuses these, and a repository of dotfiles makes the home folder look like a project.
---@param folder string
---@return boolean
local function holds_home(folder)
  return M.holds(folder, vim.uv.os_homedir() or folder)
end

---@param path string
---@return string? root the innermost one that holds `path` and has a server
local function served_root(path)
  local best
  for _, client in ipairs(vim.lsp.get_clients({ name = "repomap" })) do
    local root = client.root_dir
    if root and not holds_home(root) and M.holds(root, path) and #root > #(best or "") then
      best = root
    end
  end
  return best
end

---@param buffer integer
---@return string? root nil for a file that belongs to no project
function M.root_of_file(buffer)
  local file = M.file_of(buffer)
  if not file then
    return nil
  end
  local marked = vim.fs.root(file, function(name)
    return vim.list_contains(MARKERS, name)
  end)
  local root = served_root(file) or (marked and not holds_home(marked) and marked) or vim.fn.getcwd()
  return M.holds(root, file) and not holds_home(root) and root or nil
end

--- From a list or a terminal, the project is that of the window the user came from.
---@return string
function M.root()
  local buffer = vim.api.nvim_get_current_buf()
  if vim.bo[buffer].buftype ~= "" and not vim.b[buffer].repomap_root then
    local previous = vim.fn.winbufnr(vim.fn.winnr("#"))
    buffer = previous > 0 and previous or buffer
  end
  local cwd = vim.fn.getcwd()
  return vim.b[buffer].repomap_root or M.root_of_file(buffer) or served_root(cwd) or cwd
end

return M
