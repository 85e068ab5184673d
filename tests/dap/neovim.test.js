// The manual's recipe in real Neovim. NVIM_DAP names a copy of the plugin nvim-dap.
const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { Sandbox, example, heat, rankdbg, root } = require("./sandbox");

test("nvim-dap breaks, looks, steps and runs to the end, with our recipe", (t) => {
  const sandbox = new Sandbox(t);
  const place = heat("reduced");
  const recipe = /```lua\n(.*?)```/s.exec(fs.readFileSync(`${root}/docs/ides.md`, "utf8"))?.[1];
  const nvim = spawnSync(
    "nvim",
    ["--clean", "--headless", "--cmd", `set runtimepath+=${process.env.NVIM_DAP}`, "-l", `${__dirname}/neovim-session.lua`]
      .concat([sandbox.write("recipe.lua", recipe), example, place.path, String(place.line)]),
    {
      env: { ...sandbox.env, HOME: sandbox.folder, PATH: `${path.dirname(rankdbg)}:${process.env.PATH}` },
      encoding: "utf8",
    },
  );
  assert.equal(nvim.status, 0, nvim.error ?? nvim.stdout + nvim.stderr);
  assert.deepEqual(nvim.stdout.split("\n").slice(0, 7), [
    `cursor: heat.f90:${place.line}`,
    "threads: 4",
    "scopes: Locals MPI Modules Globals",
    "nx: 128",
    "console: 3    127",
    `cursor: heat.f90:${place.line + 1}`,
    "ended: [0] done after 20 steps",
  ]);
});
