-- Go to the first diagnostic, take the first entry of the code-action menu, and save.
local function wait_for_diagnostics(count)
  if not vim.wait(100000, function() return #vim.diagnostic.get(0) == count end) then
    vim.cmd("cquit")
  end
end

vim.ui.select = function(items, _, choose) choose(items[1]) end

vim.schedule(function()
  wait_for_diagnostics(1)
  vim.diagnostic.jump({ count = 1 })
  vim.lsp.buf.code_action()
  wait_for_diagnostics(0)
  vim.cmd("wq")
end)
