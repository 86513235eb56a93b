--- A diagram as lines: each module with what it imports, the cycles, and the Mermaid source.
local say = require("repomap.say")
local view = require("repomap.view")

local M = {}

---@class repomap.Import
---@field from string
---@field to string
---@field line integer
---@field location lsp.Location

---@class repomap.Module
---@field path string
---@field kind "folder"|"file"
---@field files integer
---@field location lsp.Location

---@class repomap.Edge
---@field from string
---@field to string
---@field count integer
---@field typeOnly boolean
---@field inCycle boolean
---@field imports repomap.Import[]

---@class repomap.Diagram
---@field mermaid string
---@field depth integer
---@field focus string
---@field notice string
---@field modules repomap.Module[]
---@field edges repomap.Edge[]
---@field cycles { modules: string[], imports: repomap.Import[], deferred: boolean }[]

---@class repomap.DiagramActions
---@field open fun(module: repomap.Module)
---@field list fun(title: string, imports: repomap.Import[])

local KEYS = {
  { { "<CR>", "open" }, { "-", "up" }, { "<", "less" }, { ">", "more" }, { "R", "refresh" }, { "q", "close" } },
  { { "gx", "draw in the browser" }, { "gy", "copy Mermaid" }, { "gh", "hide or show tests" } },
}

---@param module repomap.Module
---@return string
local function name_of(module)
  return module.kind == "folder" and module.path .. "/" or module.path
end

---@param diagram repomap.Diagram
---@param actions repomap.DiagramActions
---@return repomap.Line[]
local function module_lines(diagram, actions)
  local names, width = {}, 0
  for _, module in ipairs(diagram.modules) do
    names[module.path] = name_of(module)
    width = math.max(width, vim.fn.strdisplaywidth(names[module.path]))
  end
  local lines = {}
  for _, module in ipairs(diagram.modules) do
    local name, is_folder = names[module.path], module.kind == "folder"
    table.insert(lines, {
      { name, is_folder and "RepoMapFolder" or "RepoMapFile" },
      { is_folder and view.padding(name, width + 6) .. say.count(module.files, "file") or "", "RepoMapFaint" },
      act = function()
        actions.open(module)
      end,
    })
    for _, edge in ipairs(diagram.edges) do
      if edge.from == module.path then
        local amount = say.count(edge.count, edge.typeOnly and "type import" or "import")
        table.insert(lines, {
          { "  → ", edge.inCycle and "RepoMapCycle" or "RepoMapFaint" },
          { names[edge.to] },
          { view.padding(names[edge.to], width + 2) .. amount, "RepoMapFaint" },
          { edge.inCycle and view.padding(amount, #"10 imports") .. "  cycle" or "", "RepoMapCycle" },
          act = function()
            local rest = #edge.imports < edge.count and (" (%d of %d; gx shows all)"):format(#edge.imports, edge.count)
            actions.list(("%s → %s%s"):format(name, names[edge.to], rest or ""), edge.imports)
          end,
        })
      end
    end
  end
  return lines
end

---@param diagram repomap.Diagram
---@param actions repomap.DiagramActions
---@return repomap.Line[]
local function cycle_lines(diagram, actions)
  return vim.tbl_map(function(cycle)
    local text = ("%s → %s"):format(table.concat(cycle.modules, " → "), cycle.modules[1])
    return {
      { "↻ ", "RepoMapCycle" },
      { text },
      { cycle.deferred and "  not at load time" or "", "RepoMapFaint" },
      act = function()
        actions.list(text, cycle.imports)
      end,
    }
  end, diagram.cycles)
end

---@param title string
---@param diagram repomap.Diagram
---@param actions repomap.DiagramActions
---@return repomap.Line[]
function M.lines(title, diagram, actions)
  local lines = { { { title, "RepoMapTitle" }, { ("  depth %d"):format(diagram.depth), "RepoMapFaint" } } }
  vim.list_extend(lines, vim.tbl_map(view.key_line, KEYS))
  if diagram.notice ~= "" then
    table.insert(lines, { { diagram.notice, "RepoMapNotice" } })
  end
  local source = vim.tbl_map(function(text)
    return { { text, "RepoMapFaint" } }
  end, vim.split(diagram.mermaid, "\n", { trimempty = true }))
  for _, section in ipairs({
    {
      say.count(#diagram.modules, "module") .. ", " .. say.count(#diagram.edges, "edge"),
      module_lines(diagram, actions),
    },
    { say.count(#diagram.cycles, "cycle"), cycle_lines(diagram, actions) },
    { "Mermaid", source },
  }) do
    vim.list_extend(lines, { {}, { { section[1], "RepoMapTitle" } } })
    vim.list_extend(lines, section[2])
  end
  return lines
end

return M
