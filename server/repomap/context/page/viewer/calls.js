/** Draw a trace as a tree from left to right, in the order of the calls, with a colour for each folder. */
import { legendOf, tintOf } from "./colours.js";
import { FONT_PIXELS, makeButton, measurer, shortened } from "./drawing.js";
import { html, svg } from "./elements.js";
import { SMALLEST_FONT_PIXELS, Viewport } from "./viewport.js";

/**
 * @typedef {{ uri: string, range: { start: Position, end: Position } }} Location
 * @typedef {{ line: number, character: number }} Position
 * @typedef {{ symbol: string, route: string, kind: string, parent: number, path: string, line: number, folded: number,
 *   confidence: string, location: Location, definition: Location }} Step
 * @typedef {{ steps: Step[], notice: string }} Trace
 * @typedef {{ step: Step, label: string, folder: string, x: number, y: number, width: number, parent?: Call,
 *   children: Call[] }} Call
 */

const CALL_HEIGHT = 22;
const CALL_ROW = 28;
const CALL_GAP = 30;
const FOLDED_HINT = "A number counts the calls that are folded.";
const CALLS_HINT = "Click a box for its definition, and a line for the call.";

export class CallsViewer {
  #canvas = html("div", { id: "canvas" });
  #frame = html("main", { id: "viewport", tabindex: 0, "aria-label": "Calls" }, this.#canvas);
  #viewport = new Viewport(this.#frame, this.#canvas);
  #legend = html("header");
  #notice = html("span", { id: "notice", role: "status" });
  #open;

  /** @param {(location: Location) => void} open */
  constructor(open) {
    this.#open = open;
    document.body.append(this.#legend, this.#frame, html("footer", {}, this.#notice, this.#viewport.buttons()));
    new ResizeObserver(() => this.#viewport.isFitted && this.#fit()).observe(this.#frame);
  }

  /** `root` is the URI of the workspace. With `callers`, the arrows point left. @type {(trace: Trace, root: string, callers: boolean) => void} */
  show({ steps, notice }, root, callers) {
    const calls = placeCalls(steps, root, measurer(this.#frame));
    const folders = [...new Set(calls.map(({ folder }) => folder))];
    this.#legend.replaceChildren(...legendOf(folders));
    const lines = calls.flatMap((call) =>
      call.parent ? this.#opening(drawCallEdge(call, call.parent, callers), call.step.location) : [],
    );
    const boxes = calls.map((call) =>
      this.#opening(drawCall(call, tintOf(folders, call.folder)), call.step.definition),
    );
    const width = Math.max(0, ...calls.map((call) => call.x + call.width));
    const height = Math.max(0, ...calls.map((call) => call.y + CALL_ROW / 2));
    this.#canvas.replaceChildren(
      svg("svg", { width, height, role: "group", "font-size": FONT_PIXELS }, ...lines, ...boxes),
    );
    this.#notice.textContent = `${CALLS_HINT} ${steps.some((step) => step.folded) ? FOLDED_HINT : notice}`;
    this.#fit();
  }

  /** @type {(element: SVGElement, location: Location) => SVGElement} */
  #opening(element, location) {
    makeButton(
      element,
      () => this.#open(location),
      (isOn) => element.classList.toggle("lit", isOn),
    );
    return element;
  }

  #fit() {
    this.#viewport.fit(SMALLEST_FONT_PIXELS / FONT_PIXELS);
  }
}

/** @type {(step: Step) => string} */
function titleOf({ route, symbol }) {
  return symbol.startsWith(route) ? symbol : `${route} ${symbol}`;
}

/** @type {(step: Step) => string} */
function kindOf({ kind, confidence }) {
  const guess = confidence === "possible" || confidence === "likely" ? `${confidence} ` : "";
  return kind === "call" || kind === "start" ? guess : `${guess}${kind} `;
}

/** Return where the lines to a call's children begin. Those of a start hang below it, which saves a column. @type {(call: Call) => number} */
function exitOf({ x, width, parent }) {
  return parent ? x + width : 0;
}

/** Give each start and each leaf a row, and put every other call in the middle of its own. @type {(steps: Step[], root: string, widthOf: (text: string) => number) => Call[]} */
function placeCalls(steps, root, widthOf) {
  /** @type {Call[]} */
  const calls = [];
  const depth = root.replace(/\/$/, "").split("/").length;
  for (const step of steps) {
    const parent = calls[step.parent];
    const label = `${shortened(titleOf(step), 56)}${step.folded ? ` +${step.folded}` : ""}`;
    const folder = decodeURIComponent(step.definition.uri.split("/").slice(depth, -1).join("/")) || ".";
    const x = parent ? exitOf(parent) + CALL_GAP : 0;
    const call = { step, label, folder, x, y: 0, width: widthOf(kindOf(step) + label), parent, children: [] };
    calls.push(call);
    parent?.children.push(call);
  }
  for (const [row, leaf] of calls.filter((call) => !call.parent || call.children.length === 0).entries())
    leaf.y = (row + 0.5) * CALL_ROW;
  for (const call of calls.toReversed()) {
    const [first, last] = [call.children[0], call.children.at(-1)];
    if (call.parent && first && last) call.y = (first.y + last.y) / 2;
  }
  return calls;
}

/** @type {(call: Call, style: string) => SVGElement} */
function drawCall({ step, label, folder, x, y, width, parent }, style) {
  const file = decodeURIComponent(step.definition.uri.split("/").at(-1) ?? "");
  return svg(
    "g",
    { class: parent ? "node tinted" : "node tinted start", style },
    svg("title", {}, `${step.symbol}\n${folder}/${file}:${step.definition.range.start.line + 1}`),
    svg("rect", { x, y: y - CALL_HEIGHT / 2, width, height: CALL_HEIGHT, rx: 4 }),
    svg(
      "text",
      { x: x + width / 2, y, "text-anchor": "middle", "dominant-baseline": "central" },
      svg("tspan", {}, kindOf(step)),
      label,
    ),
  );
}

/** @type {(call: Call, parent: Call, callers: boolean) => SVGElement} */
function drawCallEdge({ step, x, y }, parent, callers) {
  const [start, bend] = [exitOf(parent), exitOf(parent) + CALL_GAP / 2];
  const d = `M${start},${parent.y}H${bend}V${y}H${x}`;
  const [tip, back] = callers ? [bend, bend + 7] : [x, x - 7];
  return svg(
    "g",
    { class: step.kind === "call" ? "edge" : "edge wire" },
    svg("title", {}, `${step.kind} at ${step.path}:${step.line}`),
    svg("path", { d }),
    svg("polygon", { points: `${tip},${y} ${back},${y - 4} ${back},${y + 4}` }),
    svg("path", { d: `M${bend},${y}H${x}`, class: "target" }),
  );
}
