import * as vscode from "vscode";
import { type Choices, type Diagnosis, ask, debugType } from "./adapter";
import { Launcher } from "./launch";
import { answerQuestion } from "./login";
import { RanksView, type Row } from "./ranksView";

interface Message {
  event?: string;
  command?: string;
  arguments?: { context?: string };
}

export function activate(context: vscode.ExtensionContext): void {
  const launcher = new Launcher(context.workspaceState);
  const view = new RanksView(context.globalState);
  const answers = vscode.window.createOutputChannel("rankdbg");

  async function choose(choices: Partial<Choices>): Promise<void> {
    await ask("rankdbg/set", choices);
    view.refresh();
  }

  const commands = {
    allStop: () => choose({ stop: "all" }),
    singleStop: () => choose({ stop: "single" }),
    stepFocus: () => choose({ step: "focus" }),
    stepRank: () => choose({ step: "rank" }),
    focusAll: () => choose({ focus: "all" }),
    focusThese: (row: Row) => choose({ focus: row.branch.ranks }),
    focus: async () => {
      const prompt = "The ranks to move and to compare: a set such as 0-3,7, a group's name, or all";
      const focus = await vscode.window.showInputBox({ prompt, value: view.latest?.focus });
      if (focus) {
        await choose({ focus });
      }
    },
    why: async () => {
      answers.replace((await ask<Diagnosis>("rankdbg/why")).text);
      answers.show(true);
    },
    // VS Code offers its own Pause only while the selected thread runs, and it soon selects one that does not.
    pause: () => ask("pause"),
    detach: () => ask("evaluate", { expression: "detach", context: "repl" }),
  };

  const tracker: vscode.DebugAdapterTracker = {
    // The adapter answers in order, so the view sees what a console command has done.
    onWillReceiveMessage: (message: Message) => {
      if (message.command === "configurationDone" || message.arguments?.context === "repl") {
        view.refresh();
      }
    },
    onDidSendMessage: (message: Message) => {
      if (["stopped", "continued", "thread"].includes(message.event ?? "")) {
        view.refresh();
      }
    },
  };

  context.subscriptions.push(
    view,
    answers,
    vscode.debug.registerDebugConfigurationProvider(debugType, launcher),
    vscode.debug.registerDebugAdapterDescriptorFactory(debugType, launcher),
    vscode.debug.registerDebugAdapterTrackerFactory(debugType, { createDebugAdapterTracker: () => tracker }),
    vscode.debug.onDidReceiveDebugSessionCustomEvent(answerQuestion),
    vscode.debug.onDidChangeActiveDebugSession(() => view.refresh()),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`rankdbg.${name}`, run)),
  );
}
