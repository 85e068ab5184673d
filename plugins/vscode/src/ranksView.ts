// The Ranks view: all stacks merged, outermost frame first. A chain of calls is not indented; only a parting is.
import * as vscode from "vscode";
import { type Branch, type Ranks, activeSession, ask } from "./adapter";

export interface Row {
  branch: Branch;
  children: Row[];
}

const icons: Record<Branch["kind"], string> = {
  user: "debug-stackframe",
  mpi: "arrow-swap",
  system: "library",
  running: "debug-start",
  ended: "debug-stop",
  unknown: "warning",
};

// The branch's own row, and those of the calls that all its ranks are in.
function chainOf(branch: Branch): Row[] {
  const [first] = branch.children;
  return first?.ranks === branch.ranks
    ? [{ branch, children: [] }, ...chainOf(first)]
    : [{ branch, children: rowsOf(branch.children) }];
}

function rowsOf(branches: Branch[]): Row[] {
  return branches.map((branch) => {
    const [own, ...calls] = chainOf(branch);
    return calls.length > 0 ? { branch, children: calls } : own;
  });
}

export class RanksView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("rankdbg.ranks", { treeDataProvider: this });
  private readonly status = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
  private timer?: NodeJS.Timeout;
  private asked = 0;
  latest?: Ranks;

  constructor(private readonly memory: vscode.Memento) {
    this.view.onDidChangeVisibility(() => this.refresh());
  }

  // A step brings several events, and the editor's own requests should go first.
  refresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.load(), 100);
  }

  private async load(): Promise<void> {
    const mine = ++this.asked;
    // It fails until the ranks are attached, and after the end.
    const ranks = await ask<Ranks>("rankdbg/ranks", { stacks: this.view.visible }).catch(() => undefined);
    if (mine !== this.asked) {
      return;
    }
    this.latest = ranks;
    const narrowed = ranks?.focus !== ranks?.ranks;
    const summary = ranks && `${narrowed ? "focus" : "all"} ${ranks.focus}, ${ranks.stop}-stop`;
    this.view.description = summary;
    this.view.message = ranks ? undefined : "No ranks are attached.";
    this.status.text = `$(server-process) ${summary}${ranks?.step === "rank" ? ", stepping one rank" : ""}`;
    this.status.tooltip = "The ranks that Continue and the steps move. Click to choose.";
    this.status.command = "rankdbg.focus";
    if (ranks) {
      this.status.show();
    } else {
      this.status.hide();
    }
    const running = ranks?.branches.some((branch) => branch.kind === "running");
    for (const [key, value] of Object.entries({ narrowed, running, stop: ranks?.stop, step: ranks?.step })) {
      void vscode.commands.executeCommand("setContext", `rankdbg.${key}`, value);
    }
    this.changed.fire();
    // VS Code adds an extension's view collapsed. After the first time that is the user's choice.
    if (ranks && !this.memory.get("opened")) {
      await this.memory.update("opened", true);
      await vscode.commands.executeCommand("rankdbg.ranks.focus", { preserveFocus: true });
    }
  }

  getChildren(row?: Row): Row[] {
    const branches = this.latest?.branches ?? [];
    return row?.children ?? (branches.length === 1 ? chainOf(branches[0]) : rowsOf(branches));
  }

  getTreeItem({ branch, children }: Row): vscode.TreeItem {
    const { Expanded, None } = vscode.TreeItemCollapsibleState;
    const label = branch.ranks.length <= 16 ? branch.ranks : `${branch.count} ranks`;
    const item = new vscode.TreeItem(label, children.length > 0 ? Expanded : None);
    item.description = branch.name;
    item.tooltip = `${branch.count === 1 ? "Rank" : `${branch.count} ranks:`} ${branch.ranks}\n${branch.name}`;
    item.iconPath = new vscode.ThemeIcon(icons[branch.kind]);
    item.contextValue = branch.kind === "ended" ? "ended" : "live";
    if (branch.source && branch.line) {
      const selection = new vscode.Range(branch.line - 1, 0, branch.line - 1, 0);
      const uri = vscode.debug.asDebugSourceUri(branch.source, activeSession());
      item.command = { title: "Show the Line", command: "vscode.open", arguments: [uri, { selection }] };
    }
    return item;
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.view, this.status, this.changed).dispose();
  }
}
