// The adapter's own requests. docs/front-ends.md describes them.
import * as vscode from "vscode";

export const debugType = "rankdbg";

export interface Branch {
  name: string;
  ranks: string;
  count: number;
  kind: "user" | "mpi" | "system" | "running" | "ended" | "unknown";
  source?: vscode.DebugProtocolSource;
  line?: number;
  children: Branch[];
}

export interface Choices {
  focus: string;
  stop: "all" | "single";
  step: "focus" | "rank";
}

export interface Ranks extends Choices {
  ranks: string;
  branches: Branch[];
}

export interface Diagnosis {
  verdict: "deadlock" | "waiting" | "progressing";
  text: string;
}

export function activeSession(): vscode.DebugSession | undefined {
  const session = vscode.debug.activeDebugSession;
  return session?.type === debugType ? session : undefined;
}

export async function ask<Body>(request: string, fields: object = {}): Promise<Body> {
  const session = activeSession();
  if (!session) {
    throw new Error("No rankdbg session is active. Start one with F5.");
  }
  return (await session.customRequest(request, fields)) as Body;
}
