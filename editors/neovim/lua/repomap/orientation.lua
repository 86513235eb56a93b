--- The map file, and a file's context for a colleague or a coding agent.
local clipboard = require("repomap.clipboard")
local cursor = require("repomap.cursor")
local files = require("repomap.files")
local project = require("repomap.project")
local say = require("repomap.say")
local server = require("repomap.server")

local M = {}

--- `:checktime` would keep an edited buffer as it is, or ask about it.
---@param file string
local function reload(file)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.api.nvim_buf_get_name(buffer) == file then
      vim.api.nvim_buf_call(buffer, function()
        vim.cmd("silent edit!")
      end)
    end
  end
end

---@param file string
---@param map { path: string, markdown: string }
local function write(file, map)
  local is_written, problem = pcall(files.write, file, map.markdown)
  if is_written then
    reload(file)
    say.briefly(("Wrote %s."):format(vim.fn.fnamemodify(file, ":~:.")))
  else
    say.trouble(("%s could not be written: %s"):format(map.path, problem))
  end
end

---@param force boolean? replace the file without asking
function M.write_map(force)
  local root = project.root()
  server.ask(root, "repomap/map", {}, function(map)
    local file = vim.fs.joinpath(root, map.path)
    if map.current then
      say.briefly(("%s is up to date."):format(map.path))
    elseif vim.fn.getftype(file) == "link" then
      say.trouble(("%s is a link, so it was not written. Remove it first."):format(map.path))
    elseif force or not map.exists then
      write(file, map)
    else
      vim.ui.select({ "Replace", "Keep" }, { prompt = map.path .. " exists" }, function(choice)
        if choice == "Replace" then
          write(file, map)
        end
      end)
    end
  end)
end

---@param tier string?
function M.copy_context(tier)
  local document = cursor.document()
  if document then
    local name = vim.fn.expand("%:t")
    local params = { textDocument = document, tier = tier or "deep" } -- the tier with imports and importers
    server.ask(project.root(), "repomap/context", params, function(context)
      clipboard.copy(context.markdown, ("the context for %s, about %d tokens"):format(name, context.tokens))
    end)
  end
end

return M
