const assert = require("node:assert/strict");
const fs = require("node:fs");
const test = require("node:test");
const { Editor, stoppedAt } = require("./editor");
const { Sandbox, program, ring, root } = require("./sandbox");

const framed = (text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;

test("requests out of order get errors", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open(false);
  await assert.rejects(editor.ask("launch", { program: "a" }), /"initialize" must be the first/);
  await assert.rejects(editor.ask("initialize", { pathFormat: "uri" }), /pathFormat/);
  await editor.ask("initialize");
  await assert.rejects(editor.ask("initialize"), /only once/);
  for (const command of ["next", "pause", "stackTrace", "restart", "rankdbg/ranks"]) {
    await assert.rejects(editor.ask(command, { threadId: 1 }), /no job yet/);
  }
  assert.deepEqual(await editor.threads(), []);
  await assert.rejects(editor.ask("stepBack", { threadId: 1 }), /does not support/);
  await editor.ask("disconnect");
  assert.deepEqual(await editor.exit, [0, null]);
});

test("requests that come in one piece with their disconnect are all answered", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open(false);
  const commands = ["initialize", "launch", "threads", "disconnect"];
  const request = (command, seq) => ({ seq, type: "request", command, arguments: { program: program("ring") } });
  editor.process.stdin.end(commands.map((command, seq) => framed(JSON.stringify(request(command, seq)))).join(""));
  for (const command of commands) {
    await editor.take((message) => message.command === command, command);
  }
  assert.deepEqual(await editor.exit, [0, null]);
});

test("malformed messages get errors, and the next one is understood", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open();
  const deep = "[".repeat(200_000) + "]".repeat(200_000);
  /** @type {[string | Buffer, RegExp][]} */
  const faults = [
    [framed("{"), /not JSON/],
    [framed(""), /not JSON/],
    [framed("[]"), /JSON object/],
    [framed('{"seq":"a","type":"request","command":"threads"}'), /needs "type"/],
    [framed('{"seq":900,"type":"request","command":"next","arguments":3}'), /"arguments" must be an object/],
    [framed(`{"seq":901,"type":"request","command":"next","arguments":{"threadId":${deep}}}`), /whole number/],
    [framed('{"seq":903,"type":"request","command":"next","arguments":{"threadId":1.0}}'), /no job yet/],
    [Buffer.from('Content-Length: 3\r\n\r\n"\xff"', "latin1"), /not JSON/],
    ["Content-Length: -1\r\n\r\n", /Content-Length/],
    ['Content-Length: 99999999999\r\n\r\n{"seq":1}', /Content-Length/],
    ["x".repeat(100_000), /Content-Length/],
  ];
  for (const [bytes, pattern] of faults) {
    editor.process.stdin.write(bytes);
    assert.match((await editor.take((message) => message.success === false, "error")).message, pattern);
    assert.deepEqual(await editor.threads(), []);
  }
  for (const byte of framed('{"seq":902,"type":"request","command":"threads"}')) {
    await new Promise((done) => editor.process.stdin.write(byte, done));
  }
  assert((await editor.take((message) => message.request_seq === 902, "response")).success);
});

test("a wrong configuration fails the launch, in the configuration's own words", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open();
  const good = { program: program("ring"), ranks: 2 };
  /** @type {[object, RegExp][]} */
  const faults = [
    [{ program: "" }, /Name what to debug/],
    [{ program: "./missing" }, /missing/],
    [{ ranks: "0-3" }, /"ranks".*not a whole number/],
    [{ args: "a b" }, /"args" must be an array/],
    [{ env: { A: [1] } }, /"env.A" must be a string/],
    [{ stop: "some" }, /"stop".*all, single/],
    [{ nodes: 2 }, /Add "submit"/],
    [{ cwd: "/no/such" }, /\/no\/such/],
    [{ showRanks: "x" }, /"showRanks"/],
    [{ pid: 1 }, /"attach"/],
  ];
  for (const [fault, pattern] of faults) {
    await assert.rejects(editor.ask("launch", { ...good, ...fault }), pattern);
  }
  await assert.rejects(editor.ask("attach", {}), /give one of "job"/);
  assert.deepEqual(editor.events("terminated"), []);
});

test("the adapter and the manual know every setting of the extension's schema", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open();
  const manifest = JSON.parse(fs.readFileSync(`${root}/plugins/vscode/package.json`, "utf8"));
  const manual = fs.readFileSync(`${root}/docs/ides.md`, "utf8");
  const { launch, attach } = manifest.contributes.debuggers[0].configurationAttributes;
  const names = new Set([...Object.keys(launch.properties), ...Object.keys(attach.properties)]);
  for (const name of names) {
    await assert.rejects(editor.ask("launch", { [name]: [[1]] }), new RegExp(`"${name}(\\[0\\])?" must be`));
    assert(manual.includes(`\`${name}\``), `docs/ides.md lacks ${name}`);
  }
  const header = fs.readFileSync(`${root}/plugins/dap/protocol/configuration.hpp`, "utf8");
  const read = [...header.matchAll(/DESCRIBE_STRUCT\(\w+, \(\w*\),\s*\(([^)]*)\)/g)].flatMap((list) => list[1].split(/,\s*/));
  assert.deepEqual(read.filter((name) => !names.has(name)), ["answersQuestions", "stopEachThread", "noDebug"]); // which editors set, not users
});

test("any value in any field of a live job's requests gets an answer", async (t) => {
  const { editor, stop } = await stoppedAt(t, ring("square"), { ranks: 1 });
  const frameId = stop.frame.id;
  const variablesReference = await editor.scope(stop.frame, "Locals");
  const array = (await editor.ask("evaluate", { expression: "wide", frameId })).variablesReference;
  const requests = Object.entries({
    stackTrace: { threadId: 1, startFrame: 0, levels: 1 },
    scopes: { frameId },
    variables: { variablesReference: array, start: 0, count: 1 },
    setVariable: { variablesReference, name: "result", value: "1" },
    setExpression: { expression: "result", value: "1", frameId },
    evaluate: { expression: "n", frameId, context: "watch" },
    completions: { text: "pr", column: 3 },
    source: { sourceReference: 1, source: {} },
    exceptionInfo: { threadId: 1 },
    pause: { threadId: 1 },
    cancel: { requestId: 1, progressId: "a" },
    dataBreakpointInfo: { name: "n", variablesReference, frameId },
    setBreakpoints: { source: { path: "/a.c" }, breakpoints: [], lines: [] },
    setFunctionBreakpoints: { breakpoints: [] },
    setDataBreakpoints: { breakpoints: [] },
    setExceptionBreakpoints: { filters: [] },
    "rankdbg/set": { focus: "0", stop: "all", step: "focus" },
  });
  const values = [null, true, -1, 0, 2 ** 31 - 1, -(2 ** 31), 1e30, 0.5, "", "\n", "é{", [], [{}], [-1], [{ line: 2 ** 31 - 1, name: "\n", dataId: "7" }], {}];
  for (const [command, fields] of requests) {
    for (const name of Object.keys(fields)) {
      await Promise.allSettled(values.map((value) => editor.ask(command, { ...fields, [name]: value })));
    }
  }
  await assert.rejects(editor.ask("launch", { program: "a" }), /one job/);
  await assert.rejects(editor.ask("next", { threadId: 9 }), /no thread 9/);
  assert.equal((await editor.move("next", 1, "step")).frame.line, ring("squared").line);
  const answered = editor.log.filter((message) => message.type === "response").map((one) => one.request_seq);
  assert.equal(new Set(answered).size, answered.length, "each is answered once");
});
