// Where the tests' programs are, and a folder for one test that checks that it leaves no process behind.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const root = path.resolve(__dirname, "../..");
const build = process.env.RANKDBG_BUILD ?? path.join(root, "build");
const rankdbg = path.join(build, "bin/rankdbg");
const example = path.join(build, "bin/rankdbg-example");
const program = (name) => path.join(build, "tests/programs", name);

/** The line with the comment `mark: NAME`, in a file of this checkout. */
function mark(file, name) {
  const full = path.join(root, file);
  const lines = fs.readFileSync(full, "utf8").split("\n");
  const line = lines.findIndex((text) => /mark: (\S+)/.exec(text)?.[1] === name) + 1;
  assert(line > 0, `No mark ${name} in ${file}`);
  return { path: full, line };
}
const ring = (name) => mark("tests/programs/ring.c", name);
const heat = (name) => mark("examples/heat.f90", name);

/** For what no event announces, such as the end of another process. */
async function eventually(condition, what) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await sleep(25)) {
    assert(Date.now() < deadline, `Waited in vain for ${typeof what === "function" ? what() : what}`);
  }
}

class Sandbox {
  constructor(test) {
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "rankdbg-")));
    /** @type {NodeJS.ProcessEnv} */
    this.env = {
      ...process.env,
      RANKDBG_STATE_DIR: path.join(this.folder, "state"),
      XDG_CONFIG_HOME: path.join(this.folder, "config"),
      OMPI_ALLOW_RUN_AS_ROOT: "1",
      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: "1",
      // Or waiting ranks starve a small machine.
      OMPI_MCA_mpi_yield_when_idle: "1",
      OMPI_MCA_hwloc_base_binding_policy: "none",
      OMPI_MCA_rmaps_base_oversubscribe: "1",
      PRTE_MCA_hwloc_default_binding_policy: "none", // for Open MPI 5
    };
    /** @type {(() => unknown)[]} */
    this.closers = [];
    test.after(() => this.close());
  }

  write(name, text) {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, { mode: 0o700 });
    return file;
  }

  /** Those that this test started, known by their environment. */
  processes() {
    const tag = `RANKDBG_STATE_DIR=${this.env.RANKDBG_STATE_DIR}\0`;
    return fs.readdirSync("/proc").flatMap((pid) => {
      try {
        const ours = Number(pid) > 0 && fs.readFileSync(`/proc/${pid}/environ`, "latin1").includes(tag);
        return ours ? [{ pid: Number(pid), name: fs.readFileSync(`/proc/${pid}/comm`, "utf8").trim() }] : [];
      } catch {
        return []; // it has ended meanwhile
      }
    });
  }

  async awaitEmpty() {
    await eventually(() => this.processes().length === 0, () => `the end of ${JSON.stringify(this.processes())}`);
  }

  async close() {
    try {
      for (const closer of this.closers) {
        await closer();
      }
      await this.awaitEmpty();
    } finally {
      this.processes().forEach(({ pid }) => process.kill(pid, "SIGKILL"));
      fs.rmSync(this.folder, { recursive: true, force: true });
    }
  }
}

module.exports = { Sandbox, eventually, example, heat, mark, program, rankdbg, ring, root };
