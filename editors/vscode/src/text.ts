/** Wording, and keeping the workspace's names from being read as markup. */

const LONGEST_NAME = 52;

/** Pickers read `$(name)` as an icon, and notifications `[text](command:…)` as a link. A zero-width space stops both. */
export function plain(text: string): string {
  return text.replace(/([$\]])\(/g, "$1\u200b(");
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Leaves room for the path after it. The end of a qualified name says the most. */
export function shortName(name: string): string {
  return name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
}

export function citation({ path, startLine, endLine }: { path: string; startLine: number; endLine: number }): string {
  return startLine === endLine ? `${path}:${startLine}` : `${path}:${startLine}-${endLine}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns the word that marks a guess, and "" for what is known. */
export function guessMark({ confidence }: { confidence: string }): string {
  return confidence === "possible" || confidence === "likely" ? confidence : "";
}
