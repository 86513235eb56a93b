/** What the extension and the diagram's webview say to each other. */
import type { Diagram, DiagramOptions } from "../protocol";

export type ToWebview = { folder: string; diagram: Diagram; options: DiagramOptions };

export type FromWebview =
  | { type: "ready" }
  | { type: "draw"; options: DiagramOptions }
  | { type: "openFile"; id: string }
  | { type: "listImports"; id: string }
  | { type: "listCycles" }
  | { type: "copyMermaid" }
  | { type: "saveSvg"; svg: string };
