--- Write a file for the user, whole or not at all.
local M = {}

--- Replace `file` in one step, so that a failure leaves the old one. Raises an error with the cause.
---@param file string
---@param text string
function M.write(file, text)
  local draft = ("%s.%d.tmp"):format(file, vim.uv.hrtime())
  local is_written, problem = pcall(function()
    vim.fn.writefile(vim.split(text, "\n"), draft, "bs")
    if vim.fn.filereadable(file) == 1 then
      vim.fn.setfperm(draft, vim.fn.getfperm(file))
    end
    assert(vim.uv.fs_rename(draft, file))
  end)
  if not is_written then
    vim.uv.fs_unlink(draft)
    error(problem, 0)
  end
end

return M
