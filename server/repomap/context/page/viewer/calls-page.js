/** The host of a trace's picture in a browser. */
import { CallsViewer } from "./calls.js";

/** @type {{ trace: import("./calls.js").Trace, root: string, callers: boolean }} */
const { trace, root, callers } = JSON.parse(document.getElementById("data")?.textContent ?? "");

new CallsViewer(({ uri, range }) => window.open(`${uri}#L${range.start.line + 1}`)).show(trace, root, callers);
