--- Show a page that the server makes.
local files = require("repomap.files")
local say = require("repomap.say")
local server = require("repomap.server")

local M = {}

--- In the cache folder, since a sandboxed browser may not see the system's temporary one.
---@param root string
---@param method string
---@param params table
---@param name string of the file
function M.show(root, method, params, name)
  server.ask(root, method, params, function(page)
    local folder = vim.fs.joinpath(vim.fn.stdpath("cache") --[[@as string]], "repomap")
    local file = vim.fs.joinpath(folder, name)
    local is_written, problem = pcall(function()
      vim.fn.mkdir(folder, "p", "0o700")
      files.write(file, page.html)
    end)
    if not is_written then
      return say.trouble(("The page could not be written: %s"):format(problem))
    end
    local _, failure = vim.ui.open(file)
    if failure then
      say.trouble(("No browser could be started (%s). The page is %s."):format(failure, file))
    end
  end)
end

return M
