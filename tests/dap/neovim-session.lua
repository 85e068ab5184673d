-- A session as a user of nvim-dap has it. The arguments are the recipe, the program, a file and a line.
local recipe, program, file, line = unpack(arg)
local dap = require("dap")
dofile(recipe)
vim.fn.input = function() return program end

local function await(what, holds)
  assert(vim.wait(60000, holds, 20), "Waited in vain for " .. what)
end

local function say(text)
  io.stdout:write(text, "\n")
end

local function stopAt(wanted)
  await("line " .. wanted, function()
    local frame = dap.session() and dap.session().current_frame
    return frame and frame.line == wanted and frame.scopes and frame.scopes[1].variables
  end)
  say("cursor: " .. vim.fn.expand("%:t") .. ":" .. vim.fn.line("."))
  return dap.session().current_frame
end

local function inConsole(pattern)
  local found
  await(pattern, function()
    for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
      if vim.bo[buffer].filetype == "dap-repl" then
        found = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n"):match(pattern)
      end
    end
    return found
  end)
  return found
end

vim.cmd.edit(file)
vim.fn.cursor(tonumber(line), 1)
dap.toggle_breakpoint()
dap.continue()
local frame = stopAt(tonumber(line))
say("threads: " .. vim.tbl_count(dap.session().threads))
say("scopes: " .. vim.iter(frame.scopes):map(function(scope) return scope.name end):join(" "))
say("nx: " .. vim.iter(frame.scopes[1].variables):find(function(row) return row.name == "nx" end).value)
dap.repl.execute("print nx")
say("console: " .. inConsole("3 +127"))

dap.step_over()
stopAt(line + 1)
dap.clear_breakpoints()
dap.continue()
await("the end", function() return not dap.session() end)
say("ended: " .. inConsole("%[0%] done after %d+ steps"))
