--- The commands that run the tests for a change.
local clipboard = require("repomap.clipboard")
local cursor = require("repomap.cursor")
local places = require("repomap.places")
local project = require("repomap.project")
local say = require("repomap.say")
local server = require("repomap.server")
local view = require("repomap.view")

local M = {}

---@param impact table a reply to repomap/impact with `tests`
---@param title string
---@param encoding string
---@return repomap.Line[]
local function lines_of(impact, title, encoding)
  local keys = view.key_line({ { "<CR>", "copy or open" }, { "r", "run" }, { "R", "run all" } })
  local lines = { { { title, "RepoMapTitle" } }, keys, {} }
  for _, each in ipairs(impact.commands) do
    table.insert(lines, {
      { each.command },
      subject = each,
      act = function()
        clipboard.copy(each.command, "the command")
      end,
    })
  end
  vim.list_extend(lines, view.notice_lines(impact.notice))

  ---@param heading string
  ---@param items table[]
  ---@param text_of fun(item: table): string
  local function add(heading, items, text_of)
    local section = vim.tbl_map(function(item)
      return {
        { text_of(item) },
        act = type(item.location) == "table" and places.jumper(item.location, encoding) or nil,
      }
    end, items)
    vim.list_extend(lines, view.section(heading, section))
  end

  add("No test found", impact.untested, say.name_of)
  add("Not followed", impact.gaps, function(gap)
    return gap.message
  end)
  add("Workflows that would start", impact.workflows, function(workflow)
    return ("%s: %s"):format(workflow.name, workflow.reason)
  end)
  return lines
end

---@param arguments string[]
---@param cwd string
local function run(arguments, cwd)
  local program = arguments[1]:find("/") and vim.fs.joinpath(cwd, arguments[1]) or arguments[1]
  if vim.fn.executable(program) == 0 then
    say.trouble(("`%s` was not found."):format(arguments[1]))
    return
  end
  vim.cmd("botright new")
  vim.fn.jobstart(vim.list_extend({ program }, arguments, 2), { cwd = cwd, term = true })
end

---@param target string? without one, the symbol under the cursor
---@param options { diff?: string } a git revision: the tests for all that differs from it
function M.tests(target, options)
  local root = project.root()
  local params = options.diff and { diff = options.diff, tests = true } or cursor.params_about(target, { tests = true })
  if not params then
    return
  end
  server.ask(root, "repomap/impact", params, function(impact, client)
    local subject = options.diff and "the changes since " .. options.diff or say.name_of(impact.target)
    local lines = lines_of(impact, "Tests for " .. subject, client.offset_encoding)
    local buffer = view.open("tests", root, lines)
    view.map_subject(buffer, lines, "r", "Run in a terminal", function(command)
      run(command.arguments, vim.fs.joinpath(root, command.folder))
    end)
    view.map(buffer, "R", "Run all in a terminal", function()
      if impact.script == "" then
        return say.trouble("There is no test to run.")
      end
      run({ "sh", "-c", impact.script }, root)
    end)
  end)
end

return M
