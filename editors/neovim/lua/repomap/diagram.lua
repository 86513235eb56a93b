--- The diagram's buffer and its keys.
local browser = require("repomap.browser")
local clipboard = require("repomap.clipboard")
local diagram_text = require("repomap.diagram_text")
local places = require("repomap.places")
local say = require("repomap.say")
local server = require("repomap.server")
local view = require("repomap.view")

local M = {}

---@class repomap.DiagramOptions
---@field focus? string a folder to open up, or a file
---@field depth? integer
---@field tests? boolean
---@field type_only? boolean

---@param root string
---@param options repomap.DiagramOptions
---@return table
local function params_of(root, options)
  local uri = vim.uri_from_fname(root)
  return { uri = uri, focus = options.focus, depth = options.depth, tests = options.tests, typeOnly = options.type_only }
end

---@param root string
---@param options repomap.DiagramOptions
---@param diagram repomap.Diagram
---@param encoding string
local function display(root, options, diagram, encoding)
  ---@param focus string
  local function open_up(focus)
    local depth = focus == diagram.focus and diagram.depth + 1 or nil
    M.show(root, { focus = focus, depth = depth, tests = options.tests, type_only = options.type_only })
  end

  ---@param change repomap.DiagramOptions
  ---@return fun()
  local function redraw(change)
    return function()
      M.show(root, vim.tbl_extend("force", options, change))
    end
  end

  local is_top = diagram.focus == "" or diagram.focus == "."
  local title = ("Dependencies of %s%s"):format(vim.fs.basename(root), is_top and "" or "/" .. diagram.focus)
  local lines = diagram_text.lines(title, diagram, {
    open = function(module)
      if module.kind == "folder" then
        open_up(module.path)
      else
        places.jump(module.location, encoding)
      end
    end,
    list = function(list_title, imports)
      if #imports == 1 then
        return places.jump(imports[1].location, encoding)
      end
      local found = vim.tbl_map(function(import)
        return { location = import.location, path = import.from, text = "→ " .. import.to }
      end, imports)
      places.show({ title = "Imports: " .. list_title, places = found }, encoding)
    end,
  })

  local buffer = view.enter("diagram", root)
  local has_moved = vim.b[buffer].repomap_title ~= title
  vim.b[buffer].repomap_title = title
  view.fill(buffer, lines)
  if has_moved then
    vim.api.nvim_win_set_cursor(0, { 1, 0 })
  end
  view.map(buffer, "-", "Go up a folder", function()
    if diagram.focus ~= "" then
      open_up(diagram.focus:match("(.*)/") or "")
    end
  end)
  view.map(buffer, "<", "Less detail", redraw({ depth = math.max(1, diagram.depth - 1) }))
  view.map(buffer, ">", "More detail", function()
    M.show(root, vim.tbl_extend("force", options, { depth = diagram.depth + 1 }), diagram)
  end)
  view.map(buffer, "gh", "Hide or show tests", redraw({ tests = options.tests == false }))
  view.map(buffer, "R", "Refresh", redraw({}))
  view.map(buffer, "gx", "Draw in the browser", function()
    browser.show(root, "repomap/diagramPage", params_of(root, options), "diagram.html")
  end)
  view.map(buffer, "gy", "Copy the Mermaid source", function()
    clipboard.copy(diagram.mermaid, "the Mermaid source")
  end)
end

---@param root string
---@param options repomap.DiagramOptions
---@param shallower? repomap.Diagram what is shown now, if this asks for more detail
function M.show(root, options, shallower)
  local params = { command = "repomap.diagram", arguments = { params_of(root, options) } }
  server.ask(root, "workspace/executeCommand", params, function(diagram, client)
    if shallower and shallower.mermaid == diagram.mermaid then
      say.briefly("One more level draws the same. <CR> opens a folder up.")
    else
      display(root, options, diagram, client.offset_encoding)
    end
  end)
end

return M
