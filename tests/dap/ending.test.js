const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const test = require("node:test");
const { Editor, launched } = require("./editor");
const { Sandbox, eventually, program, ring } = require("./sandbox");

/** @type {Record<string, (editor: Editor) => unknown>} */
const endings = {
  "Stop": async (editor) => {
    await editor.ask("terminate");
    await editor.event("terminated");
    await editor.ask("disconnect");
  },
  "a disconnect": (editor) => editor.ask("disconnect"),
  "closing the editor": (editor) => [editor.process.stdin, editor.process.stdout].forEach((end) => end.destroy()),
  "SIGTERM": (editor) => editor.process.kill("SIGTERM"),
  "SIGKILL": (editor) => editor.process.kill("SIGKILL"),
};
const ranksOf = (sandbox) => sandbox.processes().filter(({ name }) => name === "ring");

for (const [name, end] of Object.entries(endings)) {
  test(`${name} cancels a launched job`, async (t) => {
    const editor = await launched(t, { args: ["forever"], ranks: 1 });
    await editor.ask("configurationDone");
    await editor.awaitOutput(/looping/);
    assert.equal(ranksOf(editor.sandbox).length, 1);
    await end(editor);
    await editor.exit;
    await editor.sandbox.awaitEmpty();
  });
}

test("every ending leaves an attached job running, without its breakpoints", async (t) => {
  const sandbox = new Sandbox(t);
  const mpirun = spawn("mpirun", ["-n", "2", program("ring"), "forever"], { env: sandbox.env, stdio: ["ignore", "pipe", "inherit"] });
  sandbox.closers.push(() => mpirun.kill());
  const exit = once(mpirun, "exit");
  await once(mpirun.stdout, "data");
  const attach = async () => {
    const editor = await new Editor(sandbox).open();
    await editor.ask("attach", { pid: mpirun.pid });
    await editor.event("initialized");
    await editor.breakAt(ring("idle"));
    await editor.ask("configurationDone");
    await editor.stopped("entry");
    await editor.move("continue", 1, "breakpoint");
    return editor;
  };
  for (const name of ["Stop", "closing the editor", "SIGKILL"]) {
    await endings[name](await attach());
    await eventually(() => !sandbox.processes().some((one) => /gdb|rankdbg/.test(one.name)), "the debugger's end");
    assert.equal(ranksOf(sandbox).length, 2, name);
  }
  const editor = await attach();
  await editor.type("set var released = 1");
  await editor.ask("disconnect");
  assert.deepEqual(await exit, [0, null]);
});

test("`detach` in the console leaves a launched job running", async (t) => {
  const editor = await launched(t, { args: ["forever"], ranks: 1 });
  await editor.ask("configurationDone");
  await editor.awaitOutput(/looping/);
  await editor.type("detach");
  await editor.event("terminated");
  await editor.ask("disconnect");
  await editor.exit;
  const [rank] = ranksOf(editor.sandbox);
  assert.match(editor.output, /runs on/);
  process.kill(rank.pid, "SIGKILL");
});

test("a job that does not start says why", async (t) => {
  const editor = await new Editor(new Sandbox(t)).open();
  await editor.ask("launch", { program: program("ring"), args: ["early"], ranks: 1 });
  assert.match((await editor.event("output", (body) => body.category === "important")).output, /before any rank/);
  assert.deepEqual(await editor.event("exited"), { exitCode: 3 });
  await editor.event("terminated");
  assert.match(editor.output, /cannot open the input/);
  assert.equal(editor.events("progressEnd").length, 1);
});

test("a session that dies ends the editor's", async (t) => {
  const editor = await launched(t, { ranks: 1, stopOnEntry: true });
  await editor.ask("configurationDone");
  await editor.stopped("entry");
  process.kill(editor.sandbox.processes().find(({ name }) => name === "rankdbg").pid, "SIGKILL");
  await editor.event("terminated");
  assert.match(editor.output, /The session is gone: rankdbg ended with signal SIGKILL/);
  await assert.rejects(editor.stack(1), /has ended/);
});

// It stands in for ssh. The first release never says that a stop has settled, and knows no `state`.
function firstRelease() {
  const say = (event) => console.log(JSON.stringify(event));
  say({ type: "ready", ranks: "0-1", size: 2, hosts: [] });
  say({ type: "stopped", ranks: "0-1", reason: "start" });
  require("node:readline").createInterface(process.stdin).on("line", (line) => {
    const { id, request } = JSON.parse(line || "{}");
    say({ type: "result", id, ...(request === "state" ? { ok: false, error: "unknown request" } : { ok: true }) });
  });
}

test("a remote rankdbg of the first release is said to be too old", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.write("bin/ssh", `#!${process.execPath}\n(${firstRelease})();`);
  sandbox.env.PATH = `${sandbox.folder}/bin`;
  const editor = await new Editor(sandbox).open();
  await editor.ask("launch", { program: "a", remote: "simulated" });
  assert.match((await editor.event("output", (body) => body.category === "important")).output, /must be updated/);
  await editor.event("terminated");
});
