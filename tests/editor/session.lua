-- Edits an exported rule directory in Neovim, through the plugin in editors/neovim.
local PATIENCE = 120000

local function wait_for(what, condition)
  assert(vim.wait(PATIENCE, condition, 20), "waited in vain for " .. what .. vim.inspect(vim.diagnostic.get(0)))
end

local function lines(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

local function type_in(text)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(text, "\n"))
end

-- Asks about the first match of a pattern.
local function ask(method, pattern, more)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
  local parameters = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, PATIENCE)))
  return answer.result, answer.error or answer.err
end

local function has(text, part)
  assert(text:find(part, 1, true), ("`%s` is not in: %s"):format(part, text))
end

local RULES = [[
/// {slot} is größer than 8 bytes.
pub relation large(slot: Alloca);
/// Its size says so.
#[rule(is_large), hint("😀")] large(slot)<--sized_slot(slot,size),if size>8;]]

local function session()
  vim.cmd("edit my\\ rules/new.dl")
  type_in((RULES:gsub("sized_slot", "sized_slut")))
  wait_for("a diagnostic", function()
    return #vim.diagnostic.get(0) == 1
  end)
  local mistake = vim.diagnostic.get(0)[1]
  has(mistake.message, "did you mean `sized_slot`")
  assert(mistake.lnum == 3 and vim.fn.getline(4):sub(mistake.col + 1, mistake.end_col) == "sized_slut")
  type_in(RULES)
  wait_for("it to go", function()
    return #vim.diagnostic.get(0) == 0
  end)
  assert(vim.fn.synIDattr(vim.fn.synID(2, 5, 1), "name") == "hornoptKeyword")

  local definition = ask("definition", "sized_slot")
  has(vim.fn.readfile(vim.uri_to_fname(definition.uri))[definition.range.start.line + 1], "relation sized_slot(")
  has(ask("hover", "sized_slot").contents.value, "relation sized_slot(")
  assert(#ask("references", "large(", { context = { includeDeclaration = true } }) == 2)
  assert(#ask("references", "size>", { context = { includeDeclaration = true } }) == 2)
  assert(#ask("references", "sized_slot", { context = { includeDeclaration = false } }) > 3)

  local function offers(pattern, label)
    return #vim.tbl_filter(function(item)
      return item.label == label
    end, ask("completion", pattern)) == 1
  end
  assert(offers("sized_slot", "dominates") and offers("Alloca", "Block") and offers("hint", "optional"))
  assert(offers("size>", "slot") and not offers("size>", "dominates"))

  local function rename(pattern, name)
    local edit, refusal = ask("rename", pattern, { newName = name })
    if refusal then
      return refusal.message
    end
    vim.lsp.util.apply_workspace_edit(edit, "utf-16")
  end
  has(rename("size>", "slot"), "is taken")
  has(rename("large(", "a b"), "cannot be a name")
  rename("slot:", "object")
  rename("size>", "bytes")
  rename("sized_slot", "measured_slot")
  has(lines(vim.uri_to_bufnr(definition.uri)), "relation measured_slot(")

  vim.lsp.util.apply_text_edits(ask("formatting", "large"), vim.api.nvim_get_current_buf(), "utf-16")
  local expected = [[
/// {object} is größer than 8 bytes.
pub relation large(object: Alloca);

/// Its size says so.
#[rule(is_large), hint("😀")]
large(slot) <-- measured_slot(slot, bytes), if bytes > 8;]]
  assert(lines() == expected, lines())
  vim.cmd("silent wall")
end

local succeeded, failure = xpcall(session, debug.traceback)
if not succeeded then
  io.stderr:write(failure, "\n")
end
vim.cmd(succeeded and "qall!" or "cquit")
