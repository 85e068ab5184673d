const assert = require("node:assert/strict");
const test = require("node:test");
const { Editor, launched, stoppedAt } = require("./editor");
const { Sandbox, example, heat, mark, program, ring } = require("./sandbox");

test("breakpoints may come before the launch", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open();
  await editor.event("initialized");
  const [early] = await editor.breakAt(ring("square"));
  assert.equal(early.verified, false);
  await editor.ask("configurationDone");
  await editor.ask("launch", { program: program("ring"), ranks: 2 });
  const { breakpoint } = await editor.event("breakpoint");
  assert.deepEqual(breakpoint, { id: early.id, verified: true, line: ring("square").line });
  assert.deepEqual((await editor.stopped("breakpoint")).hitBreakpointIds, [early.id]);
});

test("conditions, hit counts and function breakpoints", async (t) => {
  const { editor, stop } = await stoppedAt(t, { ...heat("step"), hitCondition: "%2" }, { program: example });
  const stepAt = (where) => editor.evaluateIn(where.frames.at(-1), "step");
  const go = async (reason = "breakpoint") => stepAt(await editor.move("continue", 1, reason));
  assert.deepEqual([await stepAt(stop), await go()], ["2", "4"]);

  // The unchanged one keeps its id and its count.
  const [kept] = await editor.breakAt({ ...heat("step"), hitCondition: "%2" }, { ...heat("reduced"), hitCondition: "==2" });
  assert.deepEqual([kept.id], stop.hitBreakpointIds);
  assert.deepEqual([await go(), await go(), await go()], ["5", "6", "8"]);

  await editor.breakAt({ ...heat("reduced"), condition: "step > 9 .and. rank >= 0", hitCondition: ">1" });
  assert.deepEqual([await go(), await go()], ["11", "12"]);

  await editor.clearBreakpoints(heat("step"));
  const { breakpoints } = await editor.ask("setFunctionBreakpoints", { breakpoints: [{ name: "halo" }, { name: "hallo" }] });
  assert.deepEqual(breakpoints.map((one) => one.verified), [true, false]);
  assert.match(breakpoints[1].message, /Did you mean "halo"/);
  assert.equal(await go("function breakpoint"), "13");

  await editor.type("delete");
  const deleted = await editor.event("breakpoint", (body) => body.breakpoint.id === breakpoints[0].id);
  assert.match(deleted.breakpoint.message, /deleted in the debug console/);
});

test("a hit count that is set while the ranks run counts from their first hit", async (t) => {
  const editor = await launched(t, { args: ["forever"], stop: "single" });
  await editor.ask("configurationDone");
  await editor.awaitOutput(/^\[(0-)?1\] looping/m);
  await editor.breakAt({ ...ring("idle"), condition: "$rank == 1", hitCondition: "30" });
  const stop = await editor.stopped("breakpoint");
  assert.deepEqual([stop.threadId, stop.allThreadsStopped], [2, false]);
  assert.match(await editor.type("info breakpoints"), /hit 30 times/);
  assert.match(await editor.type("status"), /^0 +running/m);
  assert.deepEqual(editor.events("continued"), [], "the halt in which it was set is not shown");
});

test("the console's breakpoints show in the margin, and are removed in either place", async (t) => {
  const { editor } = await stoppedAt(t, ring("ready"), { showConsoleBreakpoints: true });
  const news = async (reason) => (await editor.event("breakpoint", (body) => body.reason === reason)).breakpoint;
  await editor.type("on 1 break square if n == 1");
  const square = await news("new");
  assert.deepEqual([square.source.path, square.line, square.verified], [ring("square").path, ring("square").line, true]);
  assert.match(square.message, /for rank 1 if n == 1/);

  // The editor sends it back as a bare line. It keeps its ranks and its condition, also over a restart.
  assert.equal((await editor.breakAt(ring("square")))[0].id, square.id);
  await editor.ask("restart");
  const stop = await editor.stopped("breakpoint");
  assert.deepEqual([stop.threadId, stop.hitBreakpointIds], [2, [square.id]]);
  assert.equal(await editor.evaluateIn(stop.frame, "n"), "1");
  await editor.clearBreakpoints(ring("square"));
  assert.equal(await editor.type("info breakpoints"), "There are no breakpoints.");

  await editor.type(`tbreak ring.c:${ring("barrier").line}`);
  const once = await news("new");
  await editor.move("continue", 1, "breakpoint");
  assert.equal((await news("removed")).id, once.id);

  // A line has one dot, and the session takes its own with it.
  await editor.breakAt(ring("finalize"));
  await editor.type(`break ring.c:${ring("finalize").line}`);
  await editor.type("break pass");
  const last = await news("new");
  assert.equal(last.line, ring("pass").line);
  await editor.ask("terminate");
  assert.equal((await news("removed")).id, last.id);
});

test("an editor that does not show the console's breakpoints does not delete them", async (t) => {
  const { editor } = await stoppedAt(t, ring("ready"));
  await editor.type("break square");
  await editor.clearBreakpoints(ring("ready"));
  assert.equal((await editor.move("continue", 1, "breakpoint")).frame.name, "square");
  assert.deepEqual(editor.events("breakpoint"), []);
});

test("a breakpoint that cannot be set says why, and logpoints log by rank", async (t) => {
  const editor = await launched(t, { args: ["exit"] });
  const states = await editor.breakAt(
    { ...ring("add"), logMessage: "lap {lap} of {{3}}, {count} ranks" },
    { ...ring("after-laps"), logMessage: "I am {me}" },
    { ...ring("barrier"), logMessage: "plain" },
    { ...ring("square"), logMessage: "square {n}", hitCondition: "==2" },
    { ...ring("lap"), condition: "nothing > 1" },
    { ...ring("lap"), hitCondition: "often" },
    { ...ring("lap"), logMessage: "{lap" },
    { ...ring("lap"), line: 9999 },
  );
  assert.deepEqual(states.map((one) => one.verified), [true, true, true, true, false, false, false, false]);
  [/No symbol "nothing"/, /not a hit count/, /enclose an expression/, /No line 9999/].forEach((pattern, i) =>
    assert.match(states[4 + i].message, pattern),
  );
  await editor.ask("configurationDone");
  assert.deepEqual(await editor.event("exited"), { exitCode: 10 });
  for (const line of [/^\[(0-)?1\] lap 2 of \{3\}, 2 ranks$/m, /^\[1\] I am 1$/m, /^\[0(-1)?\] plain$/m]) {
    assert.match(editor.output, line);
  }
  assert.deepEqual(new Set(editor.output.match(/square \d/g)), new Set(["square 1"]));
  assert.deepEqual(editor.events("stopped"), []);
});

test("a data breakpoint watches a caller's variable on every rank", async (t) => {
  const { editor, stop } = await stoppedAt(t, ring("pass"));
  await editor.clearBreakpoints(ring("pass"));
  const variablesReference = await editor.scope(stop.frames[1], "Locals");
  const { dataId } = await editor.ask("dataBreakpointInfo", { variablesReference, name: "lap" });
  const { breakpoints } = await editor.ask("setDataBreakpoints", { breakpoints: [{ dataId }] });
  assert.equal(breakpoints[0].verified, true);
  const hit = await editor.move("continue", 1, "data breakpoint");
  assert.deepEqual(hit.hitBreakpointIds, [breakpoints[0].id]);
  assert.equal(await editor.evaluateIn(hit.frame, "lap", "watch"), "1");
  assert.match(await editor.type("status"), /^0-1 +stopped \(watchpoint\)/);

  const mpi = await editor.scope(hit.frame, "MPI");
  assert.equal((await editor.ask("dataBreakpointInfo", { variablesReference: mpi, name: "rank" })).dataId, null);
});

test("a crash stops at its rank and line", async (t) => {
  const editor = await launched(t, { args: ["crash"], grace: 200 });
  await editor.ask("configurationDone");
  const stop = await editor.stopped("exception");
  assert.deepEqual([stop.threadId, stop.frame.line, stop.allThreadsStopped], [2, ring("crash").line, true]);
  const info = await editor.ask("exceptionInfo", { threadId: 2 });
  assert.equal(info.exceptionId, "SIGSEGV");
  assert.match(info.description, /On rank 1: .*null pointer/);
  await assert.rejects(editor.ask("exceptionInfo", { threadId: 1 }), /not stopped at a failure/);
});

test("exception filters choose which failures stop", async (t) => {
  const editor = await launched(t, { program: program("crash_cpp"), args: ["throw", "none"], grace: 200 });
  const { breakpoints } = await editor.ask("setExceptionBreakpoints", { filters: ["signal", "throw", "other"] });
  assert.deepEqual(breakpoints.map((one) => one.verified), [true, true, false]);
  await editor.ask("configurationDone");
  const stop = await editor.stopped("exception");
  assert.equal(stop.frame.line, mark("tests/data/crash.cpp", "throw").line);
  assert.match(stop.text, /runtime_error/);

  await editor.ask("continue", { threadId: 1 });
  assert.notEqual((await editor.event("exited")).exitCode, 0);
  assert.match(editor.output, /\[0\] Uncaught exception in fail/);
  assert.equal(editor.events("stopped").length, 1);
});
