// The protocol's reference client, with a memory: an event that came early is not missed.
const assert = require("node:assert/strict");
const { once } = require("node:events");
const { DebugClient } = require("@vscode/debugadapter-testsupport");
const { Sandbox, program, rankdbg } = require("./sandbox");

const patience = 60_000;

class Editor extends DebugClient {
  constructor(sandbox, executable = rankdbg) {
    super(executable, "dap", "rankdbg", { env: sandbox.env, cwd: sandbox.folder }, true);
    this.sandbox = sandbox;
    this.defaultTimeout = patience;
    /** @type {any[]} Every event and response so far */
    this.log = [];
    this.taken = new Set();
  }

  /** @returns {import("node:child_process").ChildProcessWithoutNullStreams} */
  get process() {
    return this["_adapterProcess"];
  }

  async open(abilities = {}) {
    await this.start();
    const dispatch = this["dispatch"].bind(this);
    this["dispatch"] = (text) => {
      this.log.push(JSON.parse(text));
      dispatch(text);
      this.emit("message");
    };
    this.exit = once(this.process, "exit");
    this.sandbox.closers.push(() => this.process.stdin.destroy());
    if (abilities) {
      await this.ask("initialize", { adapterID: "rankdbg", supportsProgressReporting: true, ...abilities });
    }
    return this;
  }

  /** @returns {Promise<any>} The response's body */
  async ask(command, args = {}) {
    return (await this.send(command, args)).body;
  }

  /** The first message that fits and has not been taken yet. */
  async take(fits, what) {
    const signal = AbortSignal.timeout(patience);
    for (;;) {
      const found = this.log.find((message) => !this.taken.has(message) && fits(message));
      if (found) {
        this.taken.add(found);
        return found;
      }
      await once(this, "message", { signal }).catch(() => {
        assert.fail(`No ${what} after:\n${this.log.slice(-25).map((one) => JSON.stringify(one)).join("\n")}`);
      });
    }
  }

  /** @param {(body: any) => unknown} fits */
  async event(name, fits = () => true) {
    return (await this.take((message) => message.event === name && fits(message.body), `${name} event`)).body;
  }

  events(name) {
    return this.log.filter((message) => message.event === name).map((message) => message.body);
  }

  get output() {
    return this.events("output").map((body) => body.output).join("");
  }

  awaitOutput(pattern) {
    return this.event("output", (body) => pattern.test(body.output));
  }

  /** Each place is a mark, with what else the breakpoint has. They must be in one file. */
  async breakAt(...places) {
    const source = { path: places[0].path };
    return (await this.ask("setBreakpoints", { source, breakpoints: places })).breakpoints;
  }

  clearBreakpoints(place) {
    return this.ask("setBreakpoints", { source: { path: place.path }, breakpoints: [] });
  }

  /** Awaits a stop, and gives its event with the thread's frames and the first of them that has a source. */
  async stopped(reason) {
    const stop = await this.event("stopped");
    assert.equal(stop.reason, reason, JSON.stringify(stop) + this.output);
    return { ...stop, ...(await this.stack(stop.threadId)) };
  }

  async stack(threadId) {
    const frames = (await this.ask("stackTrace", { threadId })).stackFrames;
    return { frames, frame: frames.find((frame) => frame.source && frame.presentationHint !== "subtle") };
  }

  async move(command, threadId, reason, more = {}) {
    await this.ask(command, { threadId, ...more });
    return this.stopped(reason);
  }

  async threads() {
    return (await this.ask("threads")).threads;
  }

  /** The rows of a reference, by name. */
  async rows(variablesReference, page = {}) {
    const { variables } = await this.ask("variables", { variablesReference, ...page });
    return Object.fromEntries(variables.map((row) => [row.name, row]));
  }

  async scope(frame, name) {
    const { scopes } = await this.ask("scopes", { frameId: frame.id });
    return scopes.find((scope) => scope.name === name).variablesReference;
  }

  async evaluateIn(frame, expression, context = "hover") {
    return (await this.ask("evaluate", { expression, frameId: frame?.id, context })).result;
  }

  type(line, frame) {
    return this.evaluateIn(frame, line, "repl");
  }
}

/** A job of the ring program, unless the configuration says otherwise. It waits for configurationDone. */
async function launched(test, configuration = {}, abilities = {}) {
  const editor = await new Editor(new Sandbox(test)).open(abilities);
  // On a busy machine too, ranks that run the same code arrive together.
  await editor.ask("launch", { program: program("ring"), ranks: 2, grace: 2000, ...configuration });
  await editor.event("initialized");
  return editor;
}

/** The same, run to a breakpoint. */
async function stoppedAt(test, place, configuration = {}, abilities = {}) {
  const editor = await launched(test, configuration, abilities);
  await editor.breakAt(place);
  await editor.ask("configurationDone");
  return { editor, stop: await editor.stopped("breakpoint") };
}

module.exports = { Editor, launched, stoppedAt };
