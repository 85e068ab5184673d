// Through a private Slurm, and through ssh to its login node.
const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const test = require("node:test");
const { Editor } = require("./editor");
const { Sandbox, eventually, example, heat, program, rankdbg, root } = require("./sandbox");

const possible = spawnSync("unshare", ["--net", "--mount", "--pid", "--fork", "true"]).status === 0;
const skip = !possible && process.env.CI !== "true" && "The test cluster needs root and namespaces.";
const script = `${root}/tests/cluster/slurm-cluster`;

test("Slurm", { skip }, async (suite) => {
  // Not under TMPDIR: the folder's name is the start of socket paths, which must be short.
  const folder = fs.mkdtempSync("/tmp/rankdbg-cluster-");
  const control = (action, ...words) => execFileSync(script, [action, folder, ...words], { encoding: "utf8" }).trim();
  control("up", "2");
  suite.after(() => control("down"));
  control("down-after", String(process.pid));
  control("sshd");
  const queue = () => control("exec", "squeue", "--noheader", "--format=%i");
  const onLogin = (sandbox, name, command) => sandbox.write(name, `#!/bin/sh\nexec '${script}' exec '${folder}' '${command}' "$@"\n`);
  const editorOnLogin = (t) => {
    const sandbox = new Sandbox(t);
    return new Editor(sandbox, onLogin(sandbox, "rankdbg", rankdbg)).open();
  };
  const job = { submit: "slurm", nodes: 2, ranks: 2, time: 5, grace: 2000, cwd: folder };

  await suite.test("a job on two nodes is debugged, and Stop cancels it", async (t) => {
    const editor = await editorOnLogin(t);
    await editor.ask("launch", { ...job, program: example });
    await editor.event("initialized");
    await editor.breakAt(heat("reduced"));
    await editor.ask("configurationDone");
    const stop = await editor.stopped("breakpoint");
    assert.deepEqual((await editor.threads()).map((thread) => thread.name), ["rank 0 on node1", "rank 1 on node2"]);
    assert.equal(await editor.evaluateIn(stop.frame, "nx", "watch"), "128  ≠ [1] 127");
    assert.match(editor.output, new RegExp(`Job ${queue()} is running`));
    await editor.ask("terminate");
    await editor.event("terminated");
    assert.equal(queue(), "");
  });

  await suite.test("the user's batch script runs to its end, and again on Restart", async (t) => {
    const editor = await editorOnLogin(t);
    const lines = ["#!/bin/bash", "#SBATCH -N2 -n2 -t5", `mpirun '${example}' "$1"`, 'echo "tidied $SLURM_JOB_ID"'];
    const configuration = { submit: "slurm", script: editor.sandbox.write("my job.sh", lines.join("\n")), args: ["4"], grace: 2000, cwd: folder };
    await editor.ask("launch", configuration);
    await editor.event("initialized");
    await editor.breakAt(heat("done"));
    await editor.ask("configurationDone");
    assert.equal(await editor.evaluateIn((await editor.stopped("breakpoint")).frame, "steps", "watch"), "4");
    assert.deepEqual((await editor.threads()).map((thread) => thread.name), ["rank 0 on node1", "rank 1 on node2"]);
    const id = queue();
    await editor.ask("continue", { threadId: 1 });
    await editor.awaitOutput(/The ranks have ended/);
    await editor.awaitOutput(new RegExp(`^tidied ${id}$`, "m"));

    await editor.ask("restart", { arguments: configuration });
    await editor.stopped("breakpoint");
    assert.equal(queue(), id);
    await editor.ask("terminate");
    await editor.event("terminated");
    assert.equal(queue(), "");
  });

  await suite.test("a job that waits says why, and its progress can be cancelled", async (t) => {
    const editor = await editorOnLogin(t);
    await editor.ask("launch", { ...job, program: example, submitArgs: ["--hold"] });
    const { progressId, cancellable } = await editor.event("progressStart");
    await editor.event("progressUpdate", (body) => /waiting in the queue \(JobHeld/.test(body.message));
    assert(cancellable && queue() !== "");
    await assert.rejects(editor.ask("next", { threadId: 1 }), /not attached yet/);
    await editor.ask("cancel", { progressId });
    await editor.event("terminated");
    assert.equal(queue(), "");
    assert.deepEqual(editor.events("progressEnd"), [{ progressId }]);
  });

  await suite.test("a job is attached to by its id, and left running", async (t) => {
    const editor = await editorOnLogin(t);
    const output = `${folder}/looping`;
    const submit = ["exec", folder, "sbatch", "--parsable", "-n2", "-t5", "-D", folder, "-o", output, "--wrap", `mpirun '${program("ring")}' forever`];
    const id = execFileSync(script, submit, { env: editor.sandbox.env, encoding: "utf8" }).trim();
    await eventually(() => fs.existsSync(output) && fs.readFileSync(output, "utf8").includes("looping"), "the job");
    await editor.ask("attach", { job: Number(id) });
    await editor.ask("configurationDone");
    await editor.stopped("entry");
    assert.equal((await editor.threads()).length, 2);
    await editor.ask("disconnect");
    await editor.exit;
    assert.equal(control("exec", "squeue", "--noheader", "--format=%T"), "RUNNING");
    control("exec", "scancel", id);
    await eventually(() => queue() === "", "an empty queue");
  });

  await suite.test("a session runs through ssh, and killing the adapter cancels its job", async (t) => {
    const sandbox = new Sandbox(t);
    onLogin(sandbox, "bin/ssh", "/usr/bin/ssh");
    sandbox.env.PATH = `${sandbox.folder}/bin:${sandbox.env.PATH}`;
    const editor = await new Editor(sandbox).open();
    // A login through ssh has none of this test's environment.
    const env = Object.fromEntries(Object.entries(sandbox.env).filter(([name]) => /^(OMPI|PRTE|RANKDBG)_/.test(name)));
    const remote = { ...job, program: example, remote: "login", remoteRankdbg: rankdbg, env, stopOnEntry: true };
    await editor.ask("launch", remote);
    await editor.ask("configurationDone");
    assert.equal((await editor.stopped("entry")).frame.line, heat("start").line);
    assert.notEqual(queue(), "");
    editor.process.kill("SIGKILL");
    await eventually(() => queue() === "" && !control("processes").includes(rankdbg), "the job's end");
  });

  await suite.test("the editor answers ssh's questions", async (t) => {
    const sandbox = new Sandbox(t);
    const editor = await new Editor(sandbox, onLogin(sandbox, "rankdbg", rankdbg)).open();
    const env = Object.fromEntries(Object.entries(sandbox.env).filter(([name]) => /^(OMPI|PRTE|RANKDBG)_/.test(name)));
    const remote = { remote: "two-factor", remoteRankdbg: rankdbg, remoteGrace: 60, answersQuestions: true };
    const launched = editor.ask("launch", { ...job, ...remote, program: example, env, stopOnEntry: true });
    for (const [secret, text] of [
      [false, "yes"],
      [true, "314159"],
    ]) {
      const question = await editor.event("rankdbg/question");
      assert.equal(question.secret, secret);
      await editor.ask("rankdbg/answer", { number: question.number, text });
    }
    await launched;
    await editor.ask("configurationDone");
    assert.equal((await editor.stopped("entry")).frame.line, heat("start").line);
    editor.process.kill("SIGKILL"); // which is no dropped connection, so there is no grace
    await eventually(() => queue() === "" && !control("processes").includes(rankdbg), "the job's end");
  });
});
