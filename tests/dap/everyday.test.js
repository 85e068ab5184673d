// GDB's everyday commands in the debug console, and sources that have moved or changed.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const test = require("node:test");
const { stoppedAt } = require("./editor");
const { mark, program } = require("./sandbox");

const two = mark("tests/everyday/everyday.c", "two");

test("a variable in scope wins over a command's name", async (t) => {
  const { editor, stop } = await stoppedAt(t, two, { program: program("everyday") });
  const [inner, outer] = stop.frames;
  assert.equal(await editor.type("x", inner), "0-1  0");
  assert.equal(await editor.type("x + 2", inner), "0-1  2");
  assert.equal(await editor.type("x/2dw table", inner), "0-1  <table>:\t1\t2");
  assert.equal(await editor.type("x", outer), "0-1  <table+8>:\t3\t4");
  assert.equal(await editor.type("whatis x", inner), "0-1  int");
});

test("a source that has moved takes breakpoints, and one that has changed is flagged", async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rankdbg-moved-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.mkdirSync(`${folder}/old`);
  fs.copyFileSync(two.path, `${folder}/old/everyday.c`);
  execFileSync("mpicc", ["-g", `${folder}/old/everyday.c`, "-o", `${folder}/moved`]);
  fs.renameSync(`${folder}/old`, `${folder}/new`);
  const moved = `${folder}/new/everyday.c`;
  const later = new Date(Date.now() + 1000);
  fs.utimesSync(moved, later, later);

  const settings = { program: `${folder}/moved`, sourceDirs: [`${folder}/new`] };
  const { editor, stop } = await stoppedAt(t, { ...two, path: moved }, settings);
  assert.equal(stop.frames[0].source.path, moved);
  await editor.awaitOutput(/everyday\.c is newer/);
});
