--- Install the server from this plugin's own checkout, into a private environment.
local say = require("repomap.say")

local M = {}

local IS_WINDOWS = vim.fn.has("win32") == 1
local CHECKOUT = vim.fn.fnamemodify(vim.uv.fs_realpath(debug.getinfo(1, "S").source:sub(2)) or "", ":h:h:h:h:h")
local ENVIRONMENT = vim.fs.joinpath(vim.fn.stdpath("data") --[[@as string]], "repomap", "server")
local EXECUTABLE = vim.fs.joinpath(ENVIRONMENT, IS_WINDOWS and "Scripts/repomap.exe" or "bin/repomap")
local RUNNERS = { { "uv", "run", "--no-project" }, IS_WINDOWS and { "py", "-3" } or { "python3" }, { "python" } }

local is_running = false

--- Return the installed server, or else the name to look for on PATH.
---@return string
function M.executable()
  return vim.fn.executable(EXECUTABLE) == 1 and EXECUTABLE or "repomap"
end

--- Return whether a server of this version is older than the checkout.
---@param version string
---@return boolean
function M.is_too_old(version)
  local file = vim.fs.joinpath(CHECKOUT, "server/repomap/base/version.py")
  local ours = vim.fn.filereadable(file) == 1 and vim.version.parse(vim.fn.readfile(file)[1]:match('"(.*)"'))
  local theirs = vim.version.parse(version)
  return ours and theirs and theirs < ours or false
end

---@param done vim.SystemCompleted
local function finish(done)
  is_running = false
  if done.code ~= 0 then
    say.trouble("The server was not installed. " .. vim.trim(done.stderr):match("[^\n]*$"))
    return
  end
  vim.lsp.config("repomap", { cmd = { EXECUTABLE, "lsp" } })
  for _, client in ipairs(vim.lsp.get_clients({ name = "repomap" })) do
    client:stop()
  end
  say.briefly("The server is installed.")
end

local function start()
  local runner = vim.iter(RUNNERS):find(function(command)
    return vim.fn.executable(command[1]) == 1
  end)
  if not runner then
    return say.trouble("Installing the server needs Python or uv on PATH.")
  end
  local function show_steps(_, text)
    for step in (text or ""):gmatch("[^\r\n]+") do
      vim.schedule_wrap(say.briefly)(step)
    end
  end
  local command = vim.list_extend(vim.deepcopy(runner), { vim.fs.joinpath(CHECKOUT, "install.py"), ENVIRONMENT })
  vim.system(command, { cwd = CHECKOUT, text = true, stdout = show_steps }, vim.schedule_wrap(finish))
  is_running = true
end

---@param force boolean? do not ask first
function M.install(force)
  if is_running then
    say.briefly("The server is being installed.")
  elseif force then
    start()
  else
    local prompt = ("Install the repomap server, about 2 GB, in %s?"):format(vim.fn.fnamemodify(ENVIRONMENT, ":~"))
    vim.ui.select({ "Install", "Cancel" }, { prompt = prompt }, function(choice)
      if choice == "Install" then
        start()
      end
    end)
  end
end

return M
