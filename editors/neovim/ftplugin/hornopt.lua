-- Attaches a rule file to `hornopt lsp`. One server serves every rule directory.
vim.bo.commentstring = "// %s"
vim.bo.comments = ":///,://"
vim.bo.expandtab = true
vim.bo.shiftwidth = 4
vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"

if vim.fn.executable("hornopt") == 0 then
  return
end

local config = { name = "hornopt", cmd = { "hornopt", "lsp" }, root_dir = vim.fn.getcwd() }
if vim.lsp.start then
  vim.lsp.start(config)
else
  -- Neovim 0.7.
  vim.g.hornopt_client = vim.g.hornopt_client or vim.lsp.start_client(config)
  vim.lsp.buf_attach_client(0, vim.g.hornopt_client)
end
