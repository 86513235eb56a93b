--- Start the server of a project on demand, and ask it without waiting.
local project = require("repomap.project")
local say = require("repomap.say")

local M = {}

local POLL_MS = 20
local TYPING_POLL_MS = 100
local SLOW_MS = 700

M.REMEDY = "Install it with :RepoMapInstall, or set its path: see :help repomap-server."

---@alias repomap.Callback fun(failure: string?, result: any, client: vim.lsp.Client?)

---@type table<string, vim.lsp.Client> by root; get_clients() leaves out those that are still starting
local started = {}

---@type table<repomap.Callback, integer> the client that each open request waits for
local waiting = {}

---@type table<string, fun()> by method
local cancel_latest = {}

---@param root string
---@return vim.lsp.Client? client
---@return string? failure
local function client_for(root)
  for _, client in ipairs(vim.list_extend(vim.lsp.get_clients({ name = "repomap" }), { started[root] })) do
    if client.root_dir == root and not client:is_stopped() then
      return client
    end
  end
  local config = vim.deepcopy(vim.lsp.config.repomap) --[[@as vim.lsp.ClientConfig]]
  config.root_dir = root
  if type(config.cmd) == "table" and vim.fn.executable(config.cmd[1]) == 0 then
    return nil, ("The server `%s` was not found. %s"):format(config.cmd[1], M.REMEDY)
  end
  local id = vim.lsp.start(config, { attach = false })
  started[root] = id and vim.lsp.get_client_by_id(id)
  return started[root], "The server could not be started. Run :checkhealth repomap."
end

--- Attached buffers are sent to the server, which makes unsaved text searchable.
---@param client vim.lsp.Client
local function attach_buffers(client)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local file = vim.api.nvim_buf_is_loaded(buffer) and project.file_of(buffer)
    local matters = vim.bo[buffer].modified or buffer == vim.api.nvim_get_current_buf()
    if file and matters and project.holds(client.root_dir, file) and not client.attached_buffers[buffer] then
      vim.lsp.buf_attach_client(buffer, client.id)
    end
  end
end

---@param root string
---@param method string
---@param params table|fun(encoding: string): table
---@param callback repomap.Callback called once, unless the request is cancelled
---@return fun() cancel
function M.request(root, method, params, callback)
  local client, failure = client_for(root)
  if not client then
    callback(failure)
    return function() end
  end

  local request_id
  ---@type repomap.Callback
  local function finish(...)
    if waiting[finish] then
      waiting[finish] = nil
      callback(...)
    end
  end
  waiting[finish] = client.id

  local function send()
    if not waiting[finish] then
      return
    elseif not client.initialized then
      vim.defer_fn(send, POLL_MS)
      return
    end
    attach_buffers(client)
    local values = type(params) == "function" and params(client.offset_encoding) or params --[[@as table]]
    ---@diagnostic disable-next-line: param-type-mismatch
    request_id = select(
      2,
      client:request(method, values, function(err, result)
        finish(err and err.message, result, client)
      end)
    )
  end
  send()

  return function()
    if waiting[finish] and request_id then
      client:cancel_request(request_id)
    end
    waiting[finish] = nil
  end
end

--- A result moves the cursor to another window, which must not happen under the user's fingers.
---@return boolean
function M.is_typing()
  return vim.fn.mode():find("^[iRc]") ~= nil or vim.fn.getcmdwintype() ~= ""
end

---@param show fun()
local function when_not_typing(show)
  if M.is_typing() then
    vim.defer_fn(function()
      when_not_typing(show)
    end, TYPING_POLL_MS)
  else
    show()
  end
end

--- A request for a command: it supersedes the last of its kind, and the user hears if it is slow or fails.
---@param root string
---@param method string
---@param params table|fun(encoding: string): table
---@param on_result fun(result: any, client: vim.lsp.Client)
function M.ask(root, method, params, on_result)
  if cancel_latest[method] then
    cancel_latest[method]()
  end
  local is_open, was_slow = true, false
  local cancel = M.request(root, method, params, function(failure, result, client)
    is_open = false
    if was_slow then
      vim.api.nvim_echo({ { "" } }, false, {})
      vim.cmd.redraw()
    end
    if client and not failure then
      when_not_typing(function()
        on_result(result, client)
      end)
    else
      say.trouble(failure or "")
    end
  end)
  cancel_latest[method] = function()
    is_open = false
    cancel()
  end
  vim.defer_fn(function()
    if is_open then
      was_slow = true
      vim.api.nvim_echo({ { "repomap: working…" } }, false, {})
    end
  end, SLOW_MS)
end

--- Neovim drops the open requests of a server that exits.
---@param client_id integer
---@param code integer
---@param signal integer
function M.note_exit(client_id, code, signal)
  local cause = signal ~= 0 and ("signal %d"):format(signal) or ("exit code %d"):format(code)
  for finish, id in pairs(vim.deepcopy(waiting)) do
    if id == client_id then
      finish(("The server stopped (%s). The next command starts it again; see :checkhealth repomap."):format(cause))
    end
  end
end

return M
