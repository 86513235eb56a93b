--- The calls from or to a place, as a tree in a buffer.
local browser = require("repomap.browser")
local clipboard = require("repomap.clipboard")
local cursor = require("repomap.cursor")
local places = require("repomap.places")
local project = require("repomap.project")
local say = require("repomap.say")
local server = require("repomap.server")
local view = require("repomap.view")

local M = {}

---@class repomap.TraceOptions
---@field to? string only the chains that lead here
---@field callers? boolean
---@field depth? integer

local KEYS = { { "<CR>", "call" }, { "gd", "definition" }, { ">", "trace this" }, { "<", "back" }, { "r", "reverse" } }
vim.list_extend(KEYS, { { "gx", "draw" }, { "gy", "copy Mermaid" } })

---@param steps table[]
---@return string[] the lines of the tree to the left of each step
local function branches(steps)
  local last_child, indents, result = {}, {}, {}
  for at, step in ipairs(steps) do
    last_child[step.parent] = at
  end
  for at, step in ipairs(steps) do
    local above, is_last = indents[step.parent + 1], last_child[step.parent] == at
    result[at] = above and above .. (is_last and "└ " or "├ ") or ""
    indents[at] = above and above .. (is_last and "  " or "│ ") or ""
  end
  return result
end

---@param trace table a reply to repomap/trace
---@param title string
---@param encoding string
---@return repomap.Line[]
local function lines_of(trace, title, encoding)
  local lines = { { { title, "RepoMapTitle" } }, view.key_line(KEYS), {} }
  for at, branch in ipairs(branches(trace.steps)) do
    local step = trace.steps[at]
    table.insert(lines, {
      { branch, "RepoMapFaint" },
      { vim.startswith(step.symbol, step.route) and "" or step.route .. " " },
      { step.symbol },
      { step.folded > 0 and (" +%d"):format(step.folded) or "", "RepoMapKey" },
      { (step.kind == "call" or step.kind == "start") and "" or (" (%s)"):format(step.kind), "RepoMapKey" },
      { say.guess(step, " (%s)"), "RepoMapFaint" },
      { ("  %s:%d"):format(step.path, step.line), "RepoMapFaint" },
      subject = step,
      act = function()
        places.jump(step.location, encoding)
      end,
    })
  end
  return vim.list_extend(lines, view.notice_lines(trace.notice))
end

---@param root string
---@param params_for fun(encoding: string): table
---@param back? fun() shows the trace that led here
function M.show(root, params_for, back)
  server.ask(root, "repomap/trace", params_for, function(trace, client)
    local encoding = client.offset_encoding
    local params = params_for(encoding)
    local start = trace.steps[1] and trace.steps[1].symbol or params.from or "here"
    local lines = lines_of(trace, (params.callers and "Callers of " or "Calls from ") .. start, encoding)
    local buffer = view.open("trace", root, lines)

    ---@param changed table
    local function go_on(changed)
      M.show(root, function()
        return changed
      end, function()
        M.show(root, params_for, back)
      end)
    end

    view.map_subject(buffer, lines, "gd", "Go to the definition", function(step)
      places.jump(step.definition, encoding)
    end)
    view.map_subject(buffer, lines, ">", "Trace from this line's definition", function(step)
      local from = ("%s:%d"):format(vim.uri_to_fname(step.definition.uri), step.definition.range.start.line + 1)
      go_on({ from = from, callers = params.callers })
    end)
    view.map(buffer, "<", "Go back to the trace before", back or function() end)
    view.map(buffer, "r", "Switch between calls and callers", function()
      go_on(vim.tbl_extend("force", params, { callers = not params.callers, to = vim.NIL }))
    end)
    view.map(buffer, "gx", "Draw in the browser", function()
      browser.show(root, "repomap/tracePage", params, "trace.html")
    end)
    view.map(buffer, "gy", "Copy the Mermaid source", function()
      clipboard.copy(trace.mermaid, "the Mermaid source")
    end)
  end)
end

---@param from string? without it, the symbol under the cursor
---@param options repomap.TraceOptions
function M.trace(from, options)
  local params = cursor.params_about(from, options, "from")
  if params then
    M.show(project.root(), params)
  end
end

return M
