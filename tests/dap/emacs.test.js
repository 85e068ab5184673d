const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const path = require("node:path");
const test = require("node:test");
const { Sandbox, example, heat, rankdbg, root } = require("./sandbox");

test("dap-mode in Emacs breaks, looks, steps and runs to the end, with our recipe", (t) => {
  const sandbox = new Sandbox(t);
  const place = heat("reduced");
  const emacs = spawnSync(
    "emacs",
    ["--batch", "-f", "package-initialize", "-L", `${root}/plugins/editors`, "-l", `${__dirname}/emacs-session.el`]
      .concat([example, place.path, String(place.line)]),
    {
      env: { ...sandbox.env, HOME: sandbox.folder, LC_ALL: "C.UTF-8", PATH: `${path.dirname(rankdbg)}:${process.env.PATH}` },
      encoding: "utf8",
    },
  );
  assert.equal(emacs.status, 0, emacs.error ?? emacs.stdout + emacs.stderr);
  assert.deepEqual(emacs.stdout.split("\n").slice(0, 4), [
    `cursor: heat.f90:${place.line}`,
    "threads: 2",
    "nx: 128  ≠ [1] 127",
    `cursor: heat.f90:${place.line + 1}`,
  ]);
  assert.match(emacs.stdout, /\[0\] done after 4 steps/);
});
