/** What the extension and its webviews say to each other. */
import type { Structure } from "../../../../server/repomap/context/page/viewer/tree.js";
import type { Options } from "../../../../server/repomap/context/page/viewer/view.js";
import type { DiagramOptions, Import, Location, Trace } from "../protocol";

/** Without `focus`, the view stays as it is. */
export type ToWebview = { folder: string; structure: Structure; focus?: string };

/** What VS Code keeps of the webview across a reload. */
export type SavedView = { folder: string; options: Options };

export type FromWebview =
  | { type: "ready" }
  | { type: "openFile"; path: string }
  | { type: "listImports"; title: string; imports: Omit<Import, "location">[] }
  | { type: "copyMermaid"; options: DiagramOptions }
  | { type: "saveSvg"; svg: string };

export type ToCalls = { trace: Trace; root: string; callers: boolean };

export type FromCalls = { type: "ready" } | { type: "open"; location: Location };
