const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { execFileSync } = require("node:child_process");
const { Editor, stoppedAt } = require("./editor");
const { Sandbox, example, heat, mark, program, ring } = require("./sandbox");

test("Fortran variables are paged and set, and watches show how ranks differ", async (t) => {
  const { editor, stop } = await stoppedAt(t, heat("reduced"), { program: example, ranks: 3 }, { supportsInvalidatedEvent: true });
  const scope = await editor.scope(stop.frame, "Locals");
  const locals = await editor.rows(scope);
  assert.deepEqual([locals.rank.value, locals.nx.value], ["0", "128"]);

  const stretches = await editor.rows(locals.u.variablesReference);
  assert.equal(Object.keys(stretches).length, 24);
  const last = await editor.rows(stretches["elements 2301 to 2340"].variablesReference);
  assert.equal(Object.keys(last).length, 40);
  assert.equal(last["(17,129)"].evaluateName, "u(17,129)");
  const page = await editor.rows(locals.heating.variablesReference, { start: 62, count: 2 });
  assert.deepEqual(Object.values(page).map((row) => [row.name, row.value]), [["(63)", "0"], ["(64)", "1"]]);

  const set = (variablesReference, name, value) => editor.ask("setVariable", { variablesReference, name, value });
  assert.equal((await set(locals.heating.variablesReference, "(64)", "2.5")).value, "2.5");
  assert.deepEqual(await editor.event("invalidated"), { areas: ["variables"] });
  await assert.rejects(set(scope, "nx", "no such"), /syntax error|No symbol/);
  const watch = (expression) => editor.ask("evaluate", { expression, frameId: stop.frame.id, context: "watch" });
  assert.equal((await watch("heating(64)")).result, "2.5  ≠ [1] 1  [2] 0", "only this rank's was set");
  assert.equal((await editor.ask("setExpression", { expression: "ierr", value: "7", frameId: stop.frame.id })).value, "7");

  assert.deepEqual(await watch("step"), { result: "1", variablesReference: 0 });
  const nx = await watch("nx");
  assert.equal(nx.result, "128  ≠ [2] 127");
  const groups = Object.values(await editor.rows(nx.variablesReference));
  assert.deepEqual(groups.map((row) => [row.name, row.value]), [["ranks 0-1", "128"], ["rank 2", "127"]]);
  assert.equal(await editor.evaluateIn((await editor.stack(3)).frame, "nx"), "127");
  await assert.rejects(watch("nothing"), /No symbol/);
  assert.doesNotMatch(await editor.type("display"), /nx/, "the editor's watches leave none in the session");
});

test("C++ containers open, and a long one in stretches of stretches", async (t) => {
  const { editor, stop } = await stoppedAt(t, mark("tests/data/values.cpp", "filled"), { program: program("values_cpp_O0") });
  const locals = await editor.rows(await editor.scope((await editor.stack(2)).frame, "Locals"));
  let rows = await editor.rows(locals.many.variablesReference);
  for (const name of ["elements 9000001 to 10000000", "elements 9990001 to 10000000", "elements 9999901 to 10000000"]) {
    assert(Object.keys(rows).length <= 100);
    rows = await editor.rows(rows[name].variablesReference);
  }
  assert.equal(rows["[9999999]"].value, "1");

  const second = (await editor.rows(locals.particles.variablesReference))["[1]"];
  assert.equal((await editor.rows(second.variablesReference)).mass.value, "4");
  await editor.ask("setVariable", { variablesReference: second.variablesReference, name: "mass", value: "8" });
  assert.equal(await editor.evaluateIn(stop.frame, "particles[1].mass", "watch"), "4  ≠ [1] 8");
  assert.match(JSON.stringify(await editor.rows(locals.names.variablesReference)), /two/);
});

test("the console takes commands and expressions, in the frame that the user picked", async (t) => {
  const { editor, stop } = await stoppedAt(t, ring("square"));
  const [inner, outer] = stop.frames;
  assert.equal(await editor.type("print offset", inner), "0  0\n1  100");
  assert.equal(await editor.type("me + 1", outer), "0  1\n1  2");
  await assert.rejects(editor.type("print me", inner), /No symbol "me"/);
  assert.equal(await editor.type("n*2 + 1", inner), "0-1  1", "no `next`");
  await assert.rejects(editor.type("contnue", inner), /Did you mean "continue"/);
  await assert.rejects(editor.type("wait"), /no need/);
  await editor.type("up", inner);
  assert.equal(await editor.type("on 1 print me", inner), "1  1");

  // A call could block in MPI, so only the console makes one.
  await editor.clearBreakpoints(ring("square"));
  await assert.rejects(editor.evaluateIn(inner, "square(3)"), /cannot call a function/);
  await assert.rejects(editor.evaluateIn(inner, "square(3)", "watch"), /cannot call a function/);
  await assert.rejects(editor.evaluateIn(inner, "offset += 1", "watch"), /cannot change/);
  assert.equal(await editor.evaluateIn(inner, "n <= '=' && n != 3", "watch"), "1");
  assert.equal(await editor.type("print square(3)"), "0-1  9");

  const complete = async (text, column = text.length + 1) => (await editor.ask("completions", { text, column })).targets;
  assert.deepEqual(await complete("compa"), [{ label: "compare", length: 5 }]);
  assert((await complete("print 1+offs + 2", 13)).some((one) => one.label === "offset" && one.length === 4));
  const fact = (await complete("print $ra")).find((one) => one.label === "$rank");
  assert.deepEqual(fact, { label: "$rank", length: 2, text: "rank" });

  await editor.type("if --any offset == 100\necho one has it\nend");
  await editor.awaitOutput(/^one has it$/m);
  await editor.type("display offset");
  assert.equal(await editor.evaluateIn(outer, "offset", "watch"), "0  ≠ [1] 100");
  await editor.type("down");
  const back = await editor.move("stepOut", 1, "step", { singleThread: true });
  await editor.awaitOutput(/offset = \[0\] 0/);
  assert.equal(await editor.evaluateIn(back.frame, "me", "watch"), "0  ≠ [1] 1", "each in its own frame of main");
  assert.equal(await editor.evaluateIn((await editor.stack(2)).frame, "n", "watch"), "0  (rank 0 not in square)");
  const main = (await editor.stack(2)).frames[1];
  assert.equal(await editor.type("print me", main), "0  0\n1  1", "main is at another level on each rank");
  assert.equal(await editor.type("on 1 print offset"), "1  100", "the selection stays");
});

test("a call that never returns is given up", async (t) => {
  const { editor, stop } = await stoppedAt(t, ring("square"));
  const outer = stop.frames[1];
  const call = "on 0 print (int) pause()";
  const progress = () => editor.event("progressStart", (body) => body.cancellable && body.title.includes(call));
  /** @type {[string, () => Promise<unknown>, RegExp][]} */
  const ways = [
    ["Pause", () => editor.ask("pause", { threadId: 1 }), /not answered/],
    ["`interrupt`", () => progress().then(() => editor.type("interrupt")), /not answered/],
    ["Cancel", () => progress().then(({ progressId }) => editor.ask("cancel", { progressId })), /cancelled/],
    ["cancel", () => editor.ask("cancel", { requestId: editor["sequence"] - 1 }), /cancelled/],
  ];
  for (const [name, giveUp, answer] of ways) {
    await Promise.all([assert.rejects(editor.type(call, outer), answer, name), giveUp()]);
    assert.equal(await editor.type("print n"), "0-1  0", name);
    editor.log.forEach((message) => editor.taken.add(message));
  }
  assert.equal(editor.events("progressEnd").length, editor.events("progressStart").length);

  await editor.type(`repeat 2\necho calling\n${call}\nend`);
  await editor.awaitOutput(/^calling$/m);
  await Promise.all([editor.evaluateIn(outer, "me"), editor.ask("pause")]);
  assert.equal((await editor.move("next", 1, "step")).frame.line, ring("squared").line);
});

test("a snapshot needs a file", async (t) => {
  const { editor } = await stoppedAt(t, ring("square"), { ranks: 1 });
  await editor.type("snapshot");
  await editor.awaitOutput(/not kept. Name a file/);
  await editor.type("snapshot now.txt");
  await editor.awaitOutput(/^Wrote .*now.txt/);
  assert.match(fs.readFileSync(`${editor.sandbox.folder}/now.txt`, "utf8"), /square/);
});

test("sourceMap finds moved sources, and lines may count from 0", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open({ linesStartAt1: false, columnsStartAt1: false });
  const { folder } = editor.sandbox;
  const place = ring("square");
  editor.sandbox.write("built/ring.c", fs.readFileSync(place.path));
  execFileSync("mpicc", ["-g", "ring.c", "-o", "../ring"], { cwd: path.join(folder, "built") });
  fs.renameSync(path.join(folder, "built"), path.join(folder, "my copy"));
  await editor.ask("launch", { program: "./ring", ranks: 1, sourceMap: { [`${folder}/built/`]: `${folder}/my copy` } });
  await editor.event("initialized");
  const mine = { path: `${folder}/my copy/ring.c`, line: place.line - 1 };
  assert.equal((await editor.breakAt(mine))[0].line, mine.line);
  await editor.ask("configurationDone");
  const { frame } = await editor.stopped("breakpoint");
  assert.deepEqual([frame.source.path, frame.line, frame.column], [mine.path, mine.line, 0]);
  assert.match(await editor.type("where"), new RegExp(`square at ring.c:${place.line}`));
});

test("a source that the editor lacks comes from the session", async (t) => {
  const place = ring("square");
  const sourceMap = { [path.dirname(place.path)]: "/nowhere" };
  const editor = await new Editor(new Sandbox(t)).open();
  await editor.ask("launch", { program: program("ring"), ranks: 1, sourceMap, stopOnEntry: true });
  await editor.ask("configurationDone");
  const { sourceReference } = (await editor.stopped("entry")).frame.source;
  assert.equal((await editor.ask("source", { sourceReference })).content, fs.readFileSync(place.path, "utf8"));
  await editor.ask("setBreakpoints", { source: { sourceReference }, breakpoints: [{ line: place.line }] });
  assert.equal((await editor.move("continue", 1, "breakpoint")).frame.name, "square");
});

test("core files are looked at, and not run", async (t) => {
  const { editor: live } = await stoppedAt(t, ring("square"));
  const cores = [0, 1].map((rank) => `${live.sandbox.folder}/${rank}.core`);
  for (const [rank, core] of cores.entries()) {
    await live.type(`on ${rank} gdb gcore ${core}`);
  }
  const editor = await new Editor(live.sandbox).open();
  await editor.ask("attach", { program: program("ring"), cores });
  await editor.ask("configurationDone");
  const { frame } = await editor.stack((await editor.event("stopped")).threadId);
  assert.equal(frame.line, ring("square").line);
  assert.equal(await editor.evaluateIn(frame, "offset", "watch"), "0  ≠ [1] 100");
  await assert.rejects(editor.ask("continue", { threadId: 1 }), /Core files/);
});

test("module variables and globals have scopes, which serve a frame of either language", async (t) => {
  const { editor, stop } = await stoppedAt(t, mark("examples/stencil.cpp", "sweep"), { program: example, args: ["7"] });
  const modules = await editor.rows(await editor.scope(stop.frame, "Modules"));
  assert.equal(modules.options.value, "2 variables");
  const options = await editor.rows(modules.options.variablesReference);
  assert.deepEqual([options.steps.value, options.steps.evaluateName], ["7", "options::steps"]);
  await editor.ask("setVariable", { variablesReference: modules.options.variablesReference, name: "steps", value: "9" });
  assert.equal(await editor.evaluateIn(stop.frames.find((frame) => frame.name === "heat"), "steps"), "9");
  assert.deepEqual(Object.keys(await editor.rows(await editor.scope(stop.frame, "Globals"))), ["(none)"]);

  const inC = await stoppedAt(t, mark("tests/everyday/everyday.c", "two"), { program: program("everyday"), ranks: 1 });
  const files = await inC.editor.rows(await inC.editor.scope(inC.stop.frame, "Globals"));
  assert.match((await inC.editor.rows(files["everyday.c"].variablesReference)).table.value, /^\{1, 2, 3, 4/);
});
