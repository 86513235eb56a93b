/** An input box has one line, but a trace needs its line breaks. */
import * as vscode from "vscode";

const PASTED_CHARACTERS = 40;

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Remembers the text that a box shows on one line, for as long as the user leaves it unchanged. */
export class QuestionText {
  private lastLength: number;

  constructor(private whole: string) {
    this.lastLength = this.shown.length;
  }

  get shown(): string {
    return this.whole.replace(/\s+/g, " ").trim();
  }

  /** Returns the question for what is in the box now. Only a sudden long addition is compared with the clipboard. */
  async of(value: string): Promise<string> {
    const wasPasted = Math.abs(value.length - this.lastLength) > PASTED_CHARACTERS;
    this.lastLength = value.length;
    if (wasPasted) this.whole = await vscode.env.clipboard.readText();
    return (squeezed(value) === squeezed(this.whole) ? this.whole : value).trim();
  }
}
