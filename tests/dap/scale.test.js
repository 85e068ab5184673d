const assert = require("node:assert/strict");
const test = require("node:test");
const { Editor, stoppedAt } = require("./editor");
const { Sandbox, ring } = require("./sandbox");

const withoutHosts = (threads) => threads.map((thread) => thread.name.replace(/ on [^)]+/, ""));

test("above the limit a thread stands for the ranks at one place", async (t) => {
  const { editor } = await stoppedAt(t, ring("ready"), { ranks: 4, threadLimit: 2, showRanks: "3" });
  assert.deepEqual(withoutHosts(await editor.threads()), ["3 ranks 0-2 (rank 0)", "rank 3"]);
  await editor.type("focus 1");
  assert.equal((await editor.stopped("breakpoint")).threadId, 2);
  assert.deepEqual(withoutHosts(await editor.threads()), ["2 ranks 0,2 (rank 0)", "rank 1", "rank 3"]);
  await editor.move("next", 2, "step");
  await editor.type("focus all");
  await editor.stopped("step");
  assert.deepEqual(withoutHosts(await editor.threads()), ["2 ranks 0,2 (rank 0)", "rank 1", "rank 3"]);
});

// The session is simulated: it stands in for ssh, and tells of a stop that no machine here could hold.
function simulatedSession() {
  const say = (event) => console.log(JSON.stringify(event));
  const all = "0-9999";
  const ranks = Array.from({ length: 10_000 }, (_, rank) => rank);
  const stop = (groups) => {
    groups.forEach((group) => say({ type: "stopped", function: "f", file: "a.c", path: "/a.c", ...group }));
    say({ type: "watch", number: 0, expression: "$rank", groups: ranks.map((rank) => ({ ranks: `${rank}`, value: `${rank}` })) });
    say({ type: "settled" });
  };
  say({ type: "ready", ranks: all, size: 10_000, hosts: [{ ranks: all, value: "n1" }] });
  stop([{ ranks: all, reason: "start", line: 1 }]);
  require("node:readline").createInterface(process.stdin).on("line", (line) => {
    const { id, request } = JSON.parse(line || "{}");
    if (request === "resume") {
      say({ type: "running", ranks: all });
      stop([
        { ranks: "7777", reason: "signal", signal: "SIGSEGV", line: 2 },
        { ranks: "1000-7776,7778-9999", reason: "interrupt", line: 3 },
        ...ranks.slice(0, 1000).map((rank) => ({ ranks: `${rank}`, reason: "interrupt", line: 10 + rank })),
      ]);
    }
    say({ type: "result", id, command: "", ok: true });
  });
}

test("10,000 simulated ranks at 1,002 places give one stop and few threads", async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.write("bin/ssh", `#!${process.execPath}\n(${simulatedSession})();`);
  sandbox.env.PATH = `${sandbox.folder}/bin`;
  const editor = await new Editor(sandbox).open();
  await editor.ask("launch", { program: "a", remote: "simulated" });
  await editor.ask("configurationDone");
  assert.equal((await editor.event("stopped")).threadId, 7778);
  const names = withoutHosts(await editor.threads());
  assert.equal(names.length, 32);
  assert.deepEqual(names.slice(-2), ["8999 ranks 1000-7776,7778-9999 (rank 1000)", "rank 7777"]);
  assert.equal(editor.events("thread").length, 32);
  assert.equal(editor.events("stopped").length, 1);
});
