// The checks as launch settings, and a run without debugging.
const assert = require("node:assert/strict");
const path = require("node:path");
const test = require("node:test");
const { Editor, launched } = require("./editor");
const { example, heat, mark, program } = require("./sandbox");

const built = (name) => path.join(program(".."), name);

test("a finding is a stop, with its other end below the stack", async (t) => {
  const editor = await launched(t, { program: example, args: ["overrun"], checkMemory: true });
  await editor.ask("configurationDone");
  const { frames, frame, threadId } = await editor.stopped("exception");
  assert.equal(frame.source.name, "grid.f90");
  assert.match((await editor.ask("exceptionInfo", { threadId })).description, /past/);

  const other = frames.at(-1);
  assert.match(other.name, /^allocated by rank 1: heat$/);
  assert.deepEqual([other.source.name, other.line], ["heat.f90", heat("ready").line - 4]);
  assert.deepEqual(await editor.ask("scopes", { frameId: other.id }), { scopes: [] });
  await assert.rejects(editor.evaluateIn(other, "nx"), /other end of a finding/);
});

test("a run is saved, and the next one stops where it differs", async (t) => {
  const good = await launched(t, { program: built("runs/drift"), saveRun: "good" });
  await good.ask("configurationDone");
  await good.event("terminated");

  const editor = await new Editor(good.sandbox).open();
  await editor.ask("launch", { program: built("runs/drift"), args: ["value"], ranks: 2, against: "good", tolerance: 1e-12 });
  await editor.event("initialized");
  await editor.ask("configurationDone");
  const { frames, frame } = await editor.stopped("exception");
  assert.equal(frame.line, mark("tests/runs/drift.c", "halo").line);
  assert.equal(frames.at(-1).line, mark("tests/runs/drift.c", "edge").line);
  assert.match(editor.output, /element 17: 0.375, was 0.25/);
});

test("with noDebug neither a breakpoint nor a crash stops the job", async (t) => {
  const editor = await launched(t, { program: example, args: ["crash"], noDebug: true, stopOnEntry: true });
  assert.equal((await editor.breakAt(heat("step")))[0].message, "The job runs without debugging.");
  await editor.ask("configurationDone");
  assert.notEqual((await editor.event("exited")).exitCode, 0);
  assert.deepEqual(editor.events("stopped"), []);
  assert.match(editor.output, /SIGSEGV/);
});
