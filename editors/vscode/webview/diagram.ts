/** The diagram's page. Names from the workspace enter it only as text, or escaped inside the Mermaid source. */
import type { FromWebview, ToWebview } from "../src/diagram/messages";
import type { DiagramOptions } from "../src/protocol";
import { count, messageOf } from "../src/text";
import { draw } from "./drawing";
import { standaloneSvg } from "./standalone";
import { Viewport, ZOOM_STEP } from "./viewport";

const HINT = "Click a folder to open it up, a file to open it, an edge to list its imports.";

const editor = acquireVsCodeApi();
const canvas = element("canvas");
const viewport = new Viewport(element("viewport"), canvas);
const [tests, typeOnly] = [element<HTMLInputElement>("tests"), element<HTMLInputElement>("type-only")];
let shown: ToWebview | undefined;

function element<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

function send(message: FromWebview): void {
  editor.postMessage(message);
}

function redraw(change: DiagramOptions): void {
  send({ type: "draw", options: { ...shown?.options, ...change } });
}

/** The loose files of the open folder are one node with that folder's path, which more depth opens up. */
function openUp(focus: string): void {
  redraw({ focus, depth: focus === shown?.diagram.focus ? shown.diagram.depth + 1 : undefined });
}

function showCrumbs(folder: string, focus: string): void {
  const names = focus.split("/").filter((name) => name && name !== ".");
  const crumbs = [folder, ...names].map((name, index) => {
    const crumb = document.createElement("button");
    crumb.textContent = name;
    crumb.addEventListener("click", () => redraw({ focus: names.slice(0, index).join("/"), depth: undefined }));
    return crumb;
  });
  element("crumbs").replaceChildren(...crumbs);
}

async function show(message: ToWebview): Promise<void> {
  shown = message;
  const { folder, diagram, options } = message;
  const drawing = await draw(diagram, element("viewport"), {
    module: ({ kind, path, id }) => (kind === "folder" ? openUp(path) : send({ type: "openFile", id })),
    edge: ({ id }) => send({ type: "listImports", id }),
  }).catch((error) => `Mermaid could not draw this: ${messageOf(error)}`);
  if (shown !== message) return;
  showCrumbs(folder, diagram.focus);
  tests.checked = options.tests ?? true;
  typeOnly.checked = options.typeOnly ?? true;
  element("depth").textContent = `Depth ${diagram.depth}`;
  element<HTMLButtonElement>("shallower").disabled = diagram.depth <= 1;
  element("cycles").hidden = diagram.cycles.length === 0;
  element("cycles").textContent = count(diagram.cycles.length, "cycle");
  element("notice").textContent = diagram.notice || HINT;
  canvas.replaceChildren(drawing);
  viewport.fit();
}

const actions: Record<string, () => void> = {
  shallower: () => shown && redraw({ depth: shown.diagram.depth - 1 }),
  deeper: () => shown && redraw({ depth: shown.diagram.depth + 1 }),
  tests: () => redraw({ tests: tests.checked }),
  "type-only": () => redraw({ typeOnly: typeOnly.checked }),
  refresh: () => redraw({}),
  cycles: () => send({ type: "listCycles" }),
  copy: () => send({ type: "copyMermaid" }),
  save: () => {
    const svg = canvas.querySelector("svg");
    if (svg) send({ type: "saveSvg", svg: standaloneSvg(svg) });
  },
  "zoom-in": () => viewport.zoom(ZOOM_STEP),
  "zoom-out": () => viewport.zoom(1 / ZOOM_STEP),
  fit: () => viewport.fit(),
};
for (const [id, action] of Object.entries(actions)) element(id).addEventListener("click", action);
window.addEventListener("message", (event: MessageEvent<ToWebview>) => void show(event.data));
send({ type: "ready" });
