/** The viewer's host in a webview: whatever needs the editor is sent to the extension. */
import { button } from "../../../server/repomap/context/page/viewer/elements.js";
import { Viewer } from "../../../server/repomap/context/page/viewer/viewer.js";
import type { FromWebview, SavedView, ToWebview } from "../src/diagram/messages";
import { standaloneSvg } from "./standalone";

const editor = acquireVsCodeApi<SavedView>();
let folder = "";

function send(message: FromWebview): void {
  editor.postMessage(message);
}

function copyMermaid(): void {
  const { tests, typeOnly } = viewer.options;
  send({ type: "copyMermaid", options: { focus: viewer.view?.focus.path || undefined, tests, typeOnly } });
}

function saveSvg(): void {
  const svg = viewer.canvas.querySelector("svg");
  if (svg) send({ type: "saveSvg", svg: standaloneSvg(svg) });
}

const viewer = new Viewer({
  buttons: [button({ id: "copy" }, "Copy as Mermaid", copyMermaid), button({ id: "save" }, "Save as SVG", saveSvg)],
  open: ({ path }) => send({ type: "openFile", path }),
  list(title, imports) {
    const plain = imports.map(({ from, to, line, kind }) => ({ from: from.path, to: to.path, line, kind }));
    send({ type: "listImports", title, imports: plain });
  },
  moved: (options) => editor.setState({ folder, options }),
});

window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  const restored = folder ? undefined : editor.getState()?.options;
  folder = data.folder;
  viewer.show(data.structure, data.focus === undefined ? restored : { focus: data.focus });
});
send({ type: "ready" });
