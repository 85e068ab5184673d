// The packaged extension in real VS Code: code-server on loopback, driven by headless Chromium.
// `./dev test-vscode` runs this. It leaves a picture of the session in build/vscode.png, or RANKDBG_SCREENSHOT.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const { chromium } = require("playwright-core");
const { Sandbox, eventually, example, heat, rankdbg, ring, root } = require("./sandbox");

const codeServer = process.env.RANKDBG_CODE_SERVER ?? "code-server";
const picture = (name) => path.join(path.dirname(rankdbg), "..", name);

const settings = {
  "telemetry.telemetryLevel": "off",
  "remote.autoForwardPorts": false,
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "editor.minimap.enabled": false,
  "debug.toolBarLocation": "docked",
};

async function openEditor(sandbox, folder) {
  const env = {
    ...sandbox.env,
    HOME: sandbox.folder,
    XDG_DATA_HOME: sandbox.folder,
    EXTENSIONS_GALLERY: "{}",
    PATH: `${path.dirname(codeServer)}:${process.env.PATH}`,
  };
  const vsix = execFileSync(`${root}/plugins/vscode/package`, [sandbox.folder], { encoding: "utf8" }).trim();
  execFileSync(codeServer, ["--install-extension", vsix], { env });
  const options = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const server = spawn(codeServer, [...options, "--disable-workspace-trust", "--disable-proxy"], { env, detached: true });
  sandbox.closers.push(() => process.kill(-Number(server.pid), "SIGKILL"));
  let log = "";
  [server.stdout, server.stderr].forEach((stream) => stream.on("data", (text) => (log += text)));
  const address = () => /listening on (http:\S+)/.exec(log)?.[1];
  await eventually(address, () => `code-server: ${log}`);

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  sandbox.closers.unshift(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address()}?folder=${encodeURIComponent(folder)}`);
  return page;
}

/** @param {import("playwright-core").Page} page */
function userOf(page) {
  const pane = (title) => page.locator(".pane", { has: page.locator(`.pane-header h3.title:text-is("${title}")`) });
  const row = (title, text) => pane(title).locator(".monaco-list-row", { hasText: text }).first();
  const input = page.locator(".quick-input-box input");
  const answer = async (prompt, text) => {
    await page.locator(".quick-input-message", { hasText: prompt }).waitFor();
    await input.fill(text);
    await page.keyboard.press("Enter");
  };
  const pick = async (text, entry) => {
    await page.keyboard.press("F1");
    await input.fill(text);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: entry }).first().click();
  };
  const run = (command) => pick(`>${command}`, command);
  const sees = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
  const press = async (button) => {
    await pane("Ranks").locator(".pane-header").hover();
    await pane("Ranks").locator(".pane-header").getByLabel(button).click();
  };
  const type = async (line) => {
    await run("Focus on Debug Console View");
    await page.keyboard.insertText(`${line} `); // the space keeps Enter from taking a completion
    await page.keyboard.press("Enter");
  };
  return { pane, row, answer, pick, run, sees, press, type };
}

async function journey(page, sandbox, configure) {
  const { pane, row, answer, pick, run, sees, press, type } = userOf(page);
  const launchJson = (job) => {
    const configurations = [{ type: "rankdbg", request: "launch", ...job }];
    sandbox.write("heat/.vscode/launch.json", JSON.stringify({ version: "0.2.0", configurations }));
  };
  const place = heat("reduce");
  await page.locator(".explorer-item", { hasText: "heat.f90" }).click();
  await sees(".statusbar-item", "Fortran");
  await pick(`:${place.line}`, `line ${place.line}`);
  await page.keyboard.press("F9");
  await page.locator(".codicon-debug-breakpoint").first().waitFor();

  // F5 with no launch.json, first without rankdbg.
  await page.keyboard.press("F5");
  await sees(".notification-list-item-message", "rankdbg is not installed");
  await run("Clear All Notifications");
  await configure({ "rankdbg.path": rankdbg, "editor.lineNumbers": "on" });
  await page.locator(".line-numbers", { hasText: String(place.line) }).waitFor();
  await page.keyboard.press("F5");
  await answer("The MPI program", example);
  await answer("How many ranks", "2");
  await row("Call Stack", /rank 1 on/).waitFor();
  await row("Variables", /nx\s*=?\s*128/).waitFor();
  await row("Ranks", /0-1\s*heat at/).waitFor();
  await pane("Breakpoints").locator(".pane-header h3").click();
  await page.keyboard.press("Shift+F5");
  await pane("Ranks").waitFor({ state: "hidden" });
  const noRanks = () => !sandbox.processes().some(({ name }) => name.startsWith("rankdbg"));
  await eventually(noRanks, "the job's end");

  // From a launch.json, with a hang.
  launchJson({ name: "Heat", program: example, args: ["hang"], ranks: 4, grace: 2000, hangAfter: 2 });
  await sees(".start-debug-action-item", "Heat");
  await page.keyboard.press("F5");
  await row("Ranks", new RegExp(`0-3\\s*heat at heat.f90:${place.line}`)).waitFor();
  await pane("Watch").locator(".pane-header").hover();
  await pane("Watch").getByLabel("Add Expression").click();
  await pane("Watch").locator("input").fill("nx");
  await page.keyboard.press("Enter");
  await row("Watch", /128\s+≠ \[3\] 127/).waitFor();

  await run("Focus on Debug Console View");
  await page.keyboard.type("compa");
  await page.keyboard.press("Control+Space");
  await sees(".suggest-widget .monaco-list-row", "compare");
  await page.keyboard.press("Tab");
  await page.keyboard.insertText(" nx ");
  await page.keyboard.press("Enter");
  await sees(".repl", "Odd: rank 3");

  // Rank 3 alone steps into the collective, and waits there for the others.
  await run("rankdbg: Focus on Ranks");
  await answer("The ranks to move", "3");
  await sees(".statusbar-item", "focus 3, all-stop");
  await row("Watch", /nx\s*=?\s*127/).waitFor();
  await page.keyboard.press("F10");
  await row("Ranks", /3\s*running/).waitFor();
  await run("rankdbg: Why Is It Stuck?");
  await sees(".output-view", "MPI_Allreduce");
  await run("rankdbg: Pause All Ranks");
  await row("Ranks", /3\s*MPI_Allreduce/).waitFor();
  await run("rankdbg: Focus on All Ranks");
  await sees(".statusbar-item", "all 0-3, all-stop");
  await run("Focus on Debug Console View");
  await row("Watch", /≠/).waitFor();
  await page.screenshot({ path: process.env.RANKDBG_SCREENSHOT ?? picture("vscode.png") });

  // The buttons of the Ranks view.
  await row("Ranks", /3\s*MPI_Allreduce/).hover();
  await row("Ranks", /3\s*MPI_Allreduce/).getByLabel("Focus on These Ranks").click();
  await sees(".statusbar-item", "focus 3, all-stop");
  await press("Focus on All Ranks");
  await press("Single-Stop");
  await sees(".statusbar-item", "all 0-3, single-stop");
  await press("All-Stop");
  await sees(".statusbar-item", "all 0-3, all-stop");
  await run("rankdbg: Single-Stop");
  await sees(".statusbar-item", "single-stop");

  // A breakpoint from the console comes into the margin, and is removed there.
  await run("Remove All Breakpoints");
  const dot = page.locator(".monaco-editor .codicon-debug-breakpoint");
  await dot.waitFor({ state: "detached" });
  await type(`break heat.f90:${place.line - 1}`);
  await dot.click();
  await dot.waitFor({ state: "detached" });
  await type("info breakpoints");
  await sees(".repl", "There are no breakpoints.");
  await type(`on 0 break heat.f90:${place.line - 1} if step < 0`);
  await dot.waitFor();

  // A completion leaves what stands before the name.
  await page.keyboard.insertText("print 7000 + $ran");
  await page.keyboard.press("Control+Space");
  await page.locator(".suggest-widget .monaco-list-row", { hasText: /^\s*\$rank\s*$/ }).click();
  await page.keyboard.insertText(" ");
  await page.keyboard.press("Enter");
  await sees(".repl", "7003");


  await page.keyboard.press("F5");
  await sees(".exception-widget", "Deadlock");
  await page.keyboard.press("Shift+F5");
  await eventually(noRanks, "the job's end");
  await dot.waitFor({ state: "detached" }); // the console's went with the session

  // A C program, from a launch.json: a call that never returns is cancelled, and Detach leaves the job.
  execFileSync("mpicc", ["-g", ring("main").path, "-o", `${sandbox.folder}/ring`]);
  launchJson({ name: "Ring", program: "${workspaceFolder}/../ring", args: ["forever"], ranks: 1, stopOnEntry: true });
  await sees(".start-debug-action-item", "Ring");
  await page.keyboard.press("F5");
  await row("Ranks", /main at ring.c/).waitFor();
  // The file takes the keyboard as it opens, which would close the command palette.
  await sees(".editor-instance .monaco-editor.focused", "MPI_Init(&argc");
  await sees(".statusbar-item", `Ln ${ring("start").line},`);
  await page.locator(".view-line span span", { hasText: /^\s*argc$/ }).first().hover();
  await sees(".debug-hover-widget", "2");
  await type("print (int) pause()");
  await page.locator(".notification-list-item", { hasText: "Waiting for print" }).getByText("Cancel").click();
  await sees(".repl", "cancelled");
  await press("More Actions");
  await page.locator(".monaco-menu .action-item", { hasText: "Detach" }).hover();
  await page.keyboard.press("Enter");
  await pane("Ranks").waitFor({ state: "hidden" });
  await sees(".repl", "runs on");
  await eventually(() => !sandbox.processes().some(({ name }) => /^(gdb|rankdbg|rankdbg-dap)$/.test(name)), "the debugger's end");
  const ranks = sandbox.processes().filter(({ name }) => name === "ring");
  assert.equal(ranks.length, 1);
  assert.match(fs.readFileSync(`/proc/${ranks[0].pid}/status`, "utf8"), /^State:\s+[RS].*^TracerPid:\s+0$/ms);
  process.kill(ranks[0].pid, "SIGKILL");
}

test("a user debugs the example in VS Code", async (t) => {
  const sandbox = new Sandbox(t);
  const configure = (more) => sandbox.write("heat/.vscode/settings.json", JSON.stringify(more));
  sandbox.write("code-server/User/settings.json", JSON.stringify(settings));
  configure({ "rankdbg.path": "/no/such/rankdbg", "editor.lineNumbers": "off" });
  // The editor sees the sources by another path than the compiler did.
  for (const name of ["heat.f90", "grid.f90", "options.f90", "stencil.cpp"]) {
    fs.symlinkSync(`${root}/examples/${name}`, `${sandbox.folder}/heat/${name}`);
  }
  const page = await openEditor(sandbox, `${sandbox.folder}/heat`);
  try {
    await journey(page, sandbox, configure);
  } catch (error) {
    await page.screenshot({ path: picture("vscode-failure.png") });
    assert.fail(`${error}\nThe window is in ${picture("vscode-failure.png")}`);
  }
});
