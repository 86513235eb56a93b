/** Tell folders apart by colour. */
import { html } from "./elements.js";

const HUES = [250, 150, 60, 320, 200, 20, 110, 285];

/** Return a style that tints a box of `folder`; one past the first few is grey. @type {(folders: string[], folder: string) => string} */
export function tintOf(folders, folder) {
  const hue = HUES[folders.indexOf(folder)];
  return `--tint: ${hue === undefined ? "var(--faint)" : `oklch(62% 0.15 ${hue})`}`;
}

/** @type {(folders: string[]) => HTMLElement[]} */
export function legendOf(folders) {
  return folders
    .slice(0, HUES.length)
    .map((folder) => html("span", { class: "key", style: tintOf(folders, folder) }, folder));
}
