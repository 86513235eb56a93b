--- :checkhealth repomap
local config = require("repomap.config")
local server = require("repomap.server")

local M = {}

local PATIENCE_MS = 20000

local function check_executable()
  local command = vim.lsp.config.repomap.cmd
  if type(command) ~= "table" then
    return vim.health.info("The server is started by a function of yours.")
  elseif vim.fn.executable(command[1]) == 0 then
    return vim.health.error(("The server `%s` was not found."):format(command[1]), server.REMEDY)
  end
  local probe = vim.tbl_map(function(word)
    return word == "lsp" and "--version" or word
  end, command)
  local done = vim.system(probe, { text = true, env = vim.lsp.config.repomap.cmd_env }):wait(PATIENCE_MS)
  if done.code == 0 then
    vim.health.ok(("%s, at %s"):format(vim.trim(done.stdout), vim.fn.exepath(command[1])))
  else
    vim.health.error(("`%s` failed: %s"):format(table.concat(probe, " "), vim.trim(done.stderr)), server.REMEDY)
  end
end

---@param client vim.lsp.Client
local function check_index(client)
  ---@diagnostic disable-next-line: param-type-mismatch
  local reply = client:request_sync("repomap/status", {}, PATIENCE_MS)
  local status = reply and reply.result
  if not status then
    vim.health.error(client.root_dir .. ": the server does not answer.")
    return
  end
  local report = ({ degraded = vim.health.warn, failed = vim.health.error })[status.state] or vim.health.ok
  report(vim.trim(("%s: %s. %s"):format(client.root_dir, status.state, status.message)))
  for _, notice in ipairs(status.notices) do
    vim.health.warn(notice)
  end
end

function M.check()
  vim.health.start("Setup")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed.")
  end
  check_executable()
  for _, problem in ipairs(config.problems) do
    vim.health.warn(problem)
  end
  vim.health.info("The server's errors are logged to " .. vim.lsp.log.get_filename())

  vim.health.start("Projects")
  local clients = vim.lsp.get_clients({ name = "repomap" })
  if #clients == 0 then
    vim.health.info("No server is running. The first command starts one.")
  end
  for _, client in ipairs(clients) do
    check_index(client)
  end
end

return M
