--- The public Lua API: see :help repomap-api. Every function returns at once. Other modules are private.
local M = {}

--- Optional.
---@param options? repomap.Options
function M.setup(options)
  local config = require("repomap.config")
  config.set(options or {})
  for _, problem in ipairs(config.problems) do
    require("repomap.say").trouble(problem)
  end
end

--- Where is this handled? Prompts if there is no question.
---@param question? string
---@param options? repomap.SearchOptions
function M.where(question, options)
  require("repomap.search").where(question, options or {})
end

--- Code like the definition under the cursor.
---@param options? repomap.SearchOptions
function M.similar(options)
  require("repomap.search").similar(options or {})
end

--- A chat model's short answer, with the places that it cites. Prompts if there is no question.
---@param question? string
function M.explain(question)
  require("repomap.explain").explain(question)
end

---@param options? repomap.DiagramOptions
function M.diagram(options)
  require("repomap.diagram").show(require("repomap.project").root(), options or {})
end

--- What a change reaches.
---@param target? string a file, a folder or a symbol; without one, the symbol under the cursor
---@param options? repomap.ImpactOptions
function M.impact(target, options)
  require("repomap.graph").impact(target, options or {})
end

--- The commands that run the tests for a change.
---@param target? string as for `impact`
---@param options? { diff?: string }
function M.tests(target, options)
  require("repomap.tests").tests(target, options or {})
end

--- Every use of a symbol.
---@param target? string without one, the symbol under the cursor
---@param options? { results?: "quickfix"|"select" }
function M.references(target, options)
  require("repomap.graph").references(target, options or {})
end

--- Routes, commands, jobs, tasks, workflows and `main`.
---@param query? string words, or a request
---@param options? { kind?: string, results?: "quickfix"|"select" }
function M.entries(query, options)
  require("repomap.entries").entries(query, options or {})
end

--- The calls from a symbol, a request or an entry point.
---@param from? string without it, the symbol under the cursor
---@param options? repomap.TraceOptions
function M.trace(from, options)
  require("repomap.trace").trace(from, options or {})
end

--- The commits that shaped a target, and the files that change with it.
---@param target? string as for `impact`
---@param options? { limit?: integer }
function M.history(target, options)
  require("repomap.history").history(target, options or {})
end

--- The imports that lead from one file to another.
---@param from? string without one, the current file
---@param to string
function M.path(from, to)
  require("repomap.graph").path(from, to)
end

--- Write repo-map.md.
---@param options? { force?: boolean } `force` replaces it without asking
function M.write_map(options)
  require("repomap.orientation").write_map(options and options.force)
end

--- Copy the context for the current file.
---@param options? { tier?: "anchor"|"guardrails"|"deep" }
function M.copy_context(options)
  require("repomap.orientation").copy_context(options and options.tier)
end

--- Install or update the server.
---@param options? { force?: boolean } `force` does so without asking
function M.install(options)
  require("repomap.install").install(options and options.force)
end

function M.status()
  require("repomap.status").show(require("repomap.project").root())
end

function M.reindex()
  require("repomap.status").reindex(require("repomap.project").root())
end

--- Send any request of the protocol to the current project's server, for instance to feed a picker of your own.
---@param method string
---@param params table
---@param callback repomap.Callback
---@return fun() cancel
function M.request(method, params, callback)
  return require("repomap.server").request(require("repomap.project").root(), method, params, callback)
end

return M
