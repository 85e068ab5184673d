const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const test = require("node:test");
const { Editor, launched, stoppedAt } = require("./editor");
const { Sandbox, example, heat, mark, program, ring } = require("./sandbox");

test("the reference client hits a breakpoint in Fortran, steps into C++ and runs to the end", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open(false);
  const place = heat("call-relax");
  await editor.hitBreakpoint({ program: example, args: ["4"], ranks: 2, grace: 2000 }, place);
  const host = os.hostname();
  assert.deepEqual(await editor.threads(), [
    { id: 1, name: `rank 0 on ${host}` },
    { id: 2, name: `rank 1 on ${host}` },
  ]);
  await editor.stopped("breakpoint");
  await editor.clearBreakpoints(place);

  const inside = await editor.move("stepIn", 2, "step");
  assert.equal(inside.threadId, 2);
  assert.equal(inside.frame.line, mark("examples/stencil.cpp", "relax").line);
  assert.deepEqual(inside.frames.map((frame) => frame.name), ["relax", "heat"]);
  // Looking at the caller must not change which frame Step Out leaves.
  assert.equal(await editor.evaluateIn(inside.frames[1], "step"), "1");
  const outside = await editor.move("stepOut", 2, "step");
  assert.equal(outside.frame.name, "heat");
  assert("(returned)" in (await editor.rows(await editor.scope(outside.frame, "Locals"))));
  await assert.rejects(editor.ask("scopes", { frameId: inside.frame.id }), /has moved/);
  await assert.rejects(editor.ask("stepOut", { threadId: 2 }), /outermost frame/);
  await editor.stopped("step");

  assert.deepEqual(await editor.ask("continue", { threadId: 1 }), { allThreadsContinued: true });
  assert.deepEqual(await editor.event("exited"), { exitCode: 0 });
  await editor.event("terminated");
  assert.match(editor.output, /^\[0\] done after 4 steps$/m);
  assert.equal(editor.events("stopped").length, 4, "one event for each stop of the job");
  const order = editor.log.map((message) => message.event ?? message.command);
  assert(order.indexOf("thread") < order.indexOf("stopped"));
  assert.deepEqual(order.slice(order.indexOf("stepIn")).slice(0, 3), ["stepIn", "continued", "stopped"]);
});

test("a step moves the focus, or one rank", async (t) => {
  const editor = await launched(t, { ranks: 3, stopOnEntry: true });
  await editor.ask("configurationDone");
  const first = (await editor.stopped("entry")).frame.line;
  assert.equal(first, ring("start").line);
  const lines = () => Promise.all([1, 2, 3].map(async (id) => (await editor.stack(id)).frame.line - first));

  await editor.move("next", 1, "step");
  assert.deepEqual(await lines(), [1, 1, 1]);
  await editor.move("next", 2, "step", { singleThread: true });
  assert.deepEqual(await lines(), [1, 2, 1]);
  assert.deepEqual(editor.events("continued").at(-1), { threadId: 2, allThreadsContinued: false });

  await editor.type("focus 0,2");
  assert.equal((await editor.stopped("step")).threadId, 1, "the editor is turned to the focus");
  await editor.move("next", 3, "step");
  assert.deepEqual(await lines(), [2, 2, 2]);
  await editor.move("next", 2, "step");
  assert.deepEqual(await lines(), [2, 3, 2], "a rank outside the focus steps alone");

  await editor.ask("rankdbg/set", { focus: "all", step: "rank" });
  await editor.move("next", 3, "step");
  assert.deepEqual(await lines(), [2, 3, 3]);
  await editor.type("on 0 next");
  assert.equal((await editor.stopped("step")).threadId, 1);
  assert.deepEqual(await lines(), [3, 3, 3]);
});

test("all-stop stops every rank, and single-stop only the one that hit", async (t) => {
  const place = { ...ring("lap"), condition: "$rank == 1" };
  const { editor, stop } = await stoppedAt(t, place, { grace: 1000 });
  assert.deepEqual([stop.threadId, stop.allThreadsStopped], [2, true]);
  const other = await editor.stack(1);
  assert.deepEqual(other.frames.map((frame) => frame.name), ["MPI_Sendrecv", "pass", "main"]);
  const mpi = await editor.rows(await editor.scope(other.frame, "MPI"));
  assert.deepEqual(
    [mpi.rank.value, mpi.size.value, mpi.host.value, mpi.call.value],
    ["0", "2", os.hostname(), "MPI_Sendrecv"],
  );
  assert.match(mpi.state.value, /from 1/);

  await editor.ask("rankdbg/set", { stop: "single" });
  const single = await editor.move("continue", 2, "breakpoint");
  assert.deepEqual([single.threadId, single.allThreadsStopped], [2, false]);
  await assert.rejects(editor.stack(1), /Rank 0 is running/);
  const view = await editor.ask("rankdbg/ranks");
  assert.deepEqual(
    view.branches.map((branch) => [branch.ranks, branch.name]),
    [["1", `main at ring.c:${place.line}`], ["0", "running"]],
  );
  const paused = await editor.move("pause", 1, "pause");
  assert.deepEqual([paused.threadId, paused.allThreadsStopped], [1, true]);

  // A breakpoint's own mode wins.
  await editor.breakAt({ ...place, mode: "all" });
  assert.equal((await editor.move("continue", 2, "breakpoint")).allThreadsStopped, true);
});

test("VS Code hears of each thread that stops while others run", async (t) => {
  const place = { ...ring("lap"), condition: "$rank > 0" };
  const { editor, stop } = await stoppedAt(t, place, { ranks: 3, stop: "single", stopEachThread: true });
  const second = await editor.stopped("breakpoint");
  assert.deepEqual([stop.threadId, stop.preserveFocusHint], [2, false]);
  assert.deepEqual([second.threadId, second.preserveFocusHint], [3, true]);
});

test("a restart keeps breakpoints, and takes a changed configuration", async (t) => {
  const configuration = { program: program("ring"), ranks: 2, grace: 2000 };
  const { editor } = await stoppedAt(t, { ...ring("lap"), hitCondition: "2" }, configuration);
  await editor.ask("restart", { arguments: configuration });
  assert.equal(await editor.evaluateIn((await editor.stopped("breakpoint")).frame, "lap"), "1");

  // As nvim-dap sends it.
  await editor.ask("restart", { ...configuration, request: "launch", ranks: 1 });
  assert.equal(await editor.evaluateIn((await editor.stopped("breakpoint")).frame, "count"), "1");

  await editor.ask("restart", { arguments: { ...configuration, ranks: 3, keepSession: true } });
  assert.equal(await editor.evaluateIn((await editor.stopped("breakpoint")).frame, "count"), "3");
  await editor.clearBreakpoints(ring("lap"));
  await editor.ask("continue", { threadId: 1 });
  await editor.awaitOutput(/The ranks have ended/);
  assert.deepEqual(await editor.threads(), []);
  await editor.breakAt(ring("square"));
  await editor.type("restart");
  assert.equal((await editor.stopped("breakpoint")).frame.name, "square");
  assert.deepEqual(editor.events("terminated"), []);
});

test("a proved deadlock pauses the job and is explained", async (t) => {
  const editor = await launched(t, { program: example, args: ["hang"], hangAfter: 0.5 });
  await editor.ask("configurationDone");
  const stop = await editor.stopped("exception");
  assert.deepEqual([stop.description, stop.allThreadsStopped], ["Deadlock", true]);
  assert.match((await editor.ask("exceptionInfo", { threadId: stop.threadId })).description, /tag 99/);
  assert.equal((await editor.ask("rankdbg/why")).verdict, "deadlock");
  assert.match(await editor.type("why"), /^Deadlock/);
});

test("the launch line, folder, environment and commands reach the job, and its output is labelled", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open();
  editor.sandbox.write("a folder/wrap", '#!/bin/sh\necho "$GREETING in $PWD"\nexec "$@"\n');
  await editor.ask("launch", {
    launcher: ["mpirun", "-n", "2", "./wrap"],
    program: program("ring"),
    args: ["talk"],
    cwd: "a folder",
    env: { GREETING: "$(hello) é" },
    commands: ["print $size"],
    reports: ["report.txt"],
    rank: 2,
  });
  await editor.ask("configurationDone");
  await editor.event("terminated");
  assert(editor.output.includes(`\n$(hello) é in ${editor.sandbox.folder}/a folder\n`), editor.output);
  assert.match(editor.output, /^0-1 {2}2$/m);
  assert.match(editor.output, /"rank" is not a setting of rankdbg. Did you mean "ranks"/);
  assert.equal((await editor.awaitOutput(/^\[1\] out 1\n/m)).category, "stdout");
  assert.equal((await editor.awaitOutput(/^\[0\] err 0\n/m)).category, "stderr");
  assert.equal(editor.events("progressUpdate").at(-1).message, "2 of 2 ranks attached");
  assert.equal(editor.events("progressEnd").length, 1);
  assert(fs.existsSync(`${editor.sandbox.folder}/a folder/report.txt`));
});

test("Pause ends a `continue` that is among the launch's commands", async (t) => {
  const editor = await launched(t, { args: ["forever"], ranks: 1, stopOnEntry: true, commands: ["continue"] });
  await editor.ask("configurationDone");
  await editor.awaitOutput(/looping/);
  await editor.ask("pause");
  await editor.event("stopped", (stop) => stop.reason === "pause");
  assert.match(await editor.type("where"), /main/);
});
