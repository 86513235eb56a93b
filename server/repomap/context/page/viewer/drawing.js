/** Draw a view as SVG, with its boxes and edges as buttons. */
import { tintOf } from "./colours.js";
import { svg } from "./elements.js";
import { bestLayout } from "./layout.js";
import { counted, isWire, nameOf, tally } from "./tree.js";

/**
 * @import { Layout, Point, Rectangle } from "./layout.js"
 * @import { Edge, Node, View } from "./view.js"
 * @typedef {Point & { reach: number }} Count The label of an edge, with half its width
 * @typedef {{ node(node: Node): void, edge(edge: Edge): void, hover(node?: Node, element?: Element): void }} Actions
 */

export const FONT_PIXELS = 14;
const PADDING = 20;
const LONGEST_LABEL = 36;

/** @type {(view: View, frame: HTMLElement, actions: Actions) => SVGElement} */
export function draw(view, frame, actions) {
  const widthOf = measurer(frame);
  const widths = new Map(
    view.nodes.map((node) => [node, widthOf(`${shortened(node.label)} ${badgeOf(node)}`.trim(), node.major)]),
  );
  const room = { width: frame.clientWidth - 2 * PADDING, height: frame.clientHeight - 2 * PADDING };
  const layout = bestLayout(widths, view.edges, room);
  /** @type {Count[]} */
  const counts = [];
  const lines = new Map(view.edges.map((edge) => [edge, drawEdge(edge, layout, counts)]));
  const boxes = new Map([...layout.places].map(([node, place]) => [node, drawNode(node, place, view)]));

  const light = (/** @type {Edge[]} */ edges, /** @type {Node[]} */ nodes) => {
    const isOn = nodes.length > 0;
    const lit = new Set([...nodes, ...edges, ...edges.flatMap(({ from, to }) => [from, to])]);
    for (const [item, element] of [...lines, ...boxes]) {
      element.classList.toggle("lit", lit.has(item));
      element.classList.toggle("dimmed", isOn && !lit.has(item));
    }
  };
  for (const [node, element] of boxes) {
    const own = view.edges.filter(({ from, to }) => from === node || to === node);
    makeButton(
      element,
      () => actions.node(node),
      (isOn) => {
        light(isOn ? own : [], isOn ? [node] : []);
        actions.hover(isOn ? node : undefined, element);
      },
    );
  }
  for (const [edge, element] of [...lines].filter(([edge]) => edge.shown)) {
    makeButton(
      element,
      () => actions.edge(edge),
      (isOn) => light(isOn ? [edge] : [], isOn ? [edge.from] : []),
    );
  }
  const { width, height } = layout;
  const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "font-size": FONT_PIXELS };
  return svg("svg", attributes, ...lines.values(), ...boxes.values());
}

/** Return a function that gives the width of a box for a text. @type {(frame: HTMLElement) => (text: string, isBold?: boolean) => number} */
export function measurer(frame) {
  const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  const font = `${FONT_PIXELS}px ${getComputedStyle(frame).fontFamily}`;
  return (text, isBold) => {
    ruler.font = isBold ? `bold ${font}` : font;
    return ruler.measureText(text).width + PADDING;
  };
}

/** @type {(label: string, longest?: number) => string} */
export function shortened(label, longest = LONGEST_LABEL) {
  const letters = [...label];
  return letters.length > longest ? `${letters.slice(0, 12).join("")}…${letters.slice(13 - longest).join("")}` : label;
}

/** @type {(element: SVGElement, press: () => void, attend: (isOn: boolean) => void) => void} */
export function makeButton(element, press, attend) {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", "0");
  element.addEventListener("click", press);
  element.addEventListener("keydown", (event) => event.key === "Enter" && press());
  for (const type of ["pointerenter", "focus"]) element.addEventListener(type, () => attend(true));
  for (const type of ["pointerleave", "blur"]) element.addEventListener(type, () => attend(false));
}

/** @type {(marks: Record<string, boolean | undefined>) => string} */
function classesOf(marks) {
  return Object.keys(marks)
    .filter((name) => marks[name])
    .join(" ");
}

/** Return words for a box's most common kind of entry point, or "". @type {(node: Node) => string} */
function badgeOf({ box, outside }) {
  const [[kind, amount] = ["", 0]] = Object.entries(box.entryCounts).sort((a, b) => b[1] - a[1]);
  if (!kind || (outside && box.kind !== "file")) return "";
  return `· ${amount === 1 ? kind : counted(amount, kind)}`;
}

/** @type {(node: Node, place: Rectangle, view: View) => SVGElement} */
function drawNode(node, { x, y, width, height }, view) {
  const { box, label, outside, major, part } = node;
  const marks = { node: true, [box.kind]: true, test: box.test, outside, major, focus: box === view.focus };
  const badge = badgeOf(node) ? [svg("tspan", {}, ` ${badgeOf(node)}`)] : [];
  return svg(
    "g",
    {
      class: classesOf({ ...marks, tinted: Boolean(part) }),
      style: tintOf(view.parts, part ?? ""),
      "aria-label": nameOf(box),
      "data-key": box.key,
    },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: box.kind === "file" ? 12 : 4 }),
    svg("text", { x, y, "text-anchor": "middle", "dominant-baseline": "central" }, shortened(label), ...badge),
  );
}

/** Return a route straight between two boxes, for an edge that shows only on hover. @type {(edge: Edge, layout: Layout) => Point[]} */
function directRoute(edge, { places, isDown }) {
  const [from, to] = /** @type {[Rectangle, Rectangle]} */ ([places.get(edge.from), places.get(edge.to)]);
  const way = Math.sign(isDown ? to.y - from.y : to.x - from.x);
  const side = (/** @type {Rectangle} */ { x, y, width, height }, /** @type {number} */ sign, out = 0) =>
    isDown ? { x, y: y + sign * (height / 2 + out) } : { x: x + sign * (width / 2 + out), y };
  return [side(from, way || 1), side(from, way || 1, 10), side(to, -way || 1, 10), side(to, -way || 1)];
}

/**
 * Return an edge, with its count if there is a place for that clear of the earlier `counts`, which it joins.
 * @type {(edge: Edge, layout: Layout, counts: Count[]) => SVGElement}
 */
function drawEdge(edge, layout, counts) {
  const { from, to, imports } = edge;
  const points = layout.routes.get(edge) ?? directRoute(edge, layout);
  const at = (/** @type {number} */ index) => /** @type {Point} */ (points.at(index));
  const [tip, last] = [at(-1), at(-2).x === at(-1).x && at(-2).y === at(-1).y ? at(-3) : at(-2)];
  const [dx, dy] = layout.isDown ? [0, Math.sign(tip.y - last.y)] : [Math.sign(tip.x - last.x), 0];
  const base = { x: tip.x - 7 * dx, y: tip.y - 7 * dy };
  const stops = [...points.slice(0, -2), ...(last === at(-2) ? [last] : []), base];
  const d = stops.map(({ x, y }, index) => {
    const before = stops[index - 1];
    if (!before) return `M${x},${y}`;
    const [midX, midY] = [(x + before.x) / 2, (y + before.y) / 2];
    return layout.isDown
      ? `C${before.x},${midY} ${x},${midY} ${x},${y}`
      : `C${midX},${before.y} ${midX},${y} ${x},${y}`;
  });
  const head = [tip, { x: base.x + 4 * dy, y: base.y + 4 * dx }, { x: base.x - 4 * dy, y: base.y - 4 * dx }];
  const marks = {
    edge: true,
    implied: !edge.shown,
    cycle: edge.closing.length > 0,
    "type-only": imports.every(({ kind }) => kind === "type-import"),
    wire: imports.every(isWire),
    minor: from.outside || to.outside || imports.every(({ fromTest }) => fromTest),
  };
  const isRequests = !marks.minor && imports.every(({ kind }) => kind === "request");
  const countLabel = isRequests ? tally(imports) : `${imports.length}`;
  const reach = 4 + 4.5 * countLabel.length;
  const isFree = (/** @type {Point} */ spot) =>
    counts.every(
      (other) => Math.abs(other.x - spot.x) > reach + other.reach || Math.abs(other.y - spot.y) > FONT_PIXELS,
    );
  const gaps = points.flatMap(({ x, y }, index) =>
    index % 2 && points[index + 1] ? { x: (x + at(index + 1).x) / 2, y: (y + at(index + 1).y) / 2 } : [],
  );
  const spot = imports.length > 1 ? gaps.find(isFree) : undefined;
  if (spot && edge.shown) counts.push({ ...spot, reach });
  const count = svg("text", { ...spot, "text-anchor": "middle", "dominant-baseline": "central" }, countLabel);
  return svg(
    "g",
    { class: classesOf(marks) },
    svg("title", {}, `${nameOf(from.box)} → ${nameOf(to.box)}, ${tally(imports)}`),
    svg("path", { d: d.join(""), "stroke-width": Math.min(3.5, 1 + Math.log10(imports.length)) }),
    svg("polygon", { points: head.map(({ x, y }) => `${x},${y}`).join(" ") }),
    svg("path", { d: d.join(""), class: "target" }),
    ...(spot ? [count] : []),
  );
}
