// Completes a launch configuration, and finds the adapter.
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { debugType } from "./adapter";

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function wantedRankdbg(folder?: vscode.WorkspaceFolder): string {
  return vscode.workspace.getConfiguration("rankdbg", folder).get<string>("path")?.trim() || "rankdbg";
}

function findRankdbg(folder?: vscode.WorkspaceFolder): string | undefined {
  const base = folder?.uri.fsPath ?? os.homedir();
  const wanted = wantedRankdbg(folder)
    .replace(/^~(?=\/)/, () => os.homedir())
    .replace("${workspaceFolder}", () => base);
  const folders = wanted.includes("/") ? [base] : (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  return folders.map((one) => path.resolve(one, wanted)).find(isExecutable);
}

async function explainMissing(folder?: vscode.WorkspaceFolder): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `rankdbg is not installed on ${os.hostname()}: there is no program "${wantedRankdbg(folder)}". ` +
      "Install it, or give its path in the setting rankdbg.path. For a cluster, open the folder with Remote - SSH.",
    "Open Settings",
  );
  if (choice) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "rankdbg.path");
  }
}

export class Launcher implements vscode.DebugConfigurationProvider, vscode.DebugAdapterDescriptorFactory {
  constructor(private readonly memory: vscode.Memento) {}

  // Giving back nothing cancels the launch.
  async resolveDebugConfiguration(folder: vscode.WorkspaceFolder | undefined, given: vscode.DebugConfiguration) {
    if (!findRankdbg(folder)) {
      void explainMissing(folder);
      return undefined;
    }
    const configuration = given.request ? given : await this.askForJob(folder);
    return (
      configuration && {
        ...(configuration.remote ? {} : { cwd: folder?.uri.fsPath }),
        showConsoleBreakpoints: true,
        ...configuration,
        stopEachThread: true,
        answersQuestions: true,
      }
    );
  }

  createDebugAdapterDescriptor(session: vscode.DebugSession) {
    const folder = session.workspaceFolder;
    return new vscode.DebugAdapterExecutable(findRankdbg(folder) ?? wantedRankdbg(folder), ["dap"], {
      cwd: folder?.uri.fsPath,
    });
  }

  // F5 without a launch.json.
  private async askForJob(folder?: vscode.WorkspaceFolder): Promise<vscode.DebugConfiguration | undefined> {
    const resolve = (file: string) => path.resolve(folder?.uri.fsPath ?? os.homedir(), file.trim());
    const program = await vscode.window.showInputBox({
      prompt: "The MPI program, compiled with -g",
      value: this.memory.get("program", "a.out"),
      validateInput: (file) => (isExecutable(resolve(file)) ? undefined : "There is no such program."),
    });
    const ranks =
      program &&
      (await vscode.window.showInputBox({
        prompt: "How many ranks",
        value: this.memory.get("ranks", "4"),
        validateInput: (count) => (/^[1-9]\d*$/.test(count) ? undefined : "Give a whole number."),
      }));
    if (!program || !ranks) {
      return undefined;
    }
    await Promise.all([this.memory.update("program", program), this.memory.update("ranks", ranks)]);
    return { type: debugType, request: "launch", name: path.basename(program), program: resolve(program), ranks };
  }
}
