--- Have the chat model describe the code, once the user has seen how much of it goes where.
local project = require("repomap.project")
local say = require("repomap.say")
local server = require("repomap.server")

local M = {}

local METHOD = "repomap/describe"

---@param root string
---@param path string?
---@param client vim.lsp.Client
local function write(root, path, client)
  client.handlers["repomap/describing"] = function(_, part)
    say.briefly(("describing, %d of %d"):format(part.done, part.total))
  end
  server.ask(root, METHOD, { path = path, progressToken = "describe" }, function(result)
    if result.failure ~= "" then
      say.trouble(result.failure .. " " .. result.summary)
    else
      say.briefly(result.summary)
    end
  end)
end

--- The first request also stops a run that is under way, since it supersedes it.
---@param path string? only this file or folder
---@param force boolean? send the code without asking
function M.describe(path, force)
  local root = project.root()
  server.ask(root, METHOD, { path = path, dryRun = true }, function(result, client)
    if result.plan.requests == 0 then
      say.briefly(result.plan.summary)
    elseif force then
      write(root, path, client)
    else
      vim.ui.select({ "Describe", "Cancel" }, { prompt = result.plan.summary }, function(choice)
        if choice == "Describe" then
          write(root, path, client)
        end
      end)
    end
  end)
end

return M
