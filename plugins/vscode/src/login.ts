// Asks the user what ssh wants to know: a password, a code, or whether to trust a host's key.
import * as vscode from "vscode";
import { debugType } from "./adapter";

interface Question {
  number: number;
  text: string;
  secret: boolean;
}

export async function answerQuestion({ session, event, body }: vscode.DebugSessionCustomEvent): Promise<void> {
  if (session.type !== debugType || event !== "rankdbg/question") {
    return;
  }
  const question = body as Question;
  const text = await vscode.window.showInputBox({
    title: `Log in to ${String(session.configuration.remote ?? "the host")}`,
    // The host chooses these words, and VS Code would make a link of [text](command:...).
    prompt: question.text.replaceAll("](", "] ("),
    password: question.secret,
    ignoreFocusOut: true,
  });
  await session.customRequest("rankdbg/answer", { number: question.number, text });
}
