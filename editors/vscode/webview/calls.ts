/** The host of a trace's picture in a webview. */
import { CallsViewer } from "../../../server/repomap/context/page/viewer/calls.js";
import type { FromCalls, ToCalls } from "../src/diagram/messages";

const editor = acquireVsCodeApi();
const viewer = new CallsViewer((location) => editor.postMessage({ type: "open", location } satisfies FromCalls));

window.addEventListener("message", ({ data }: MessageEvent<ToCalls>) => {
  viewer.show(data.trace, data.root, data.callers);
});
editor.postMessage({ type: "ready" } satisfies FromCalls);
