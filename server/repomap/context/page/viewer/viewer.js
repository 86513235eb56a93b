/** The viewer's controls around the drawing. Its host, a page or an editor, opens files and lists imports. */
import { legendOf } from "./colours.js";
import { draw, FONT_PIXELS } from "./drawing.js";
import { button, html } from "./elements.js";
import { counted, lineage, nameOf, treeOf } from "./tree.js";
import { viewOf } from "./view.js";
import { SMALLEST_FONT_PIXELS, Viewport } from "./viewport.js";

/**
 * @import { Box, Import, Structure, Tree } from "./tree.js"
 * @import { Options, View } from "./view.js"
 * @typedef {{ open(file: Box): void, list(title: string, imports: Import[]): void, moved(options: Options): void,
 *   buttons: HTMLElement[] }} Host
 */

const MOST_MATCHES = 30;
const HINT =
  "Arrows point at what is imported. Click a folder to open it up, a file to open it, an edge to list its imports.";

export class Viewer {
  /** @type {Options} */
  options = {};
  /** @type {View | undefined} */
  view;
  canvas = html("div", { id: "canvas" });
  /** @type {Tree | undefined} */
  #tree;
  #host;
  #card = html("div", { id: "card", role: "tooltip", hidden: "" });
  #frame = html("main", { id: "viewport", tabindex: 0, "aria-label": "Diagram" }, this.canvas, this.#card);
  #viewport = new Viewport(this.#frame, this.canvas);
  #crumbs = html("nav", { id: "crumbs", "aria-label": "Folder" });
  #search = /** @type {HTMLInputElement} */ (
    html("input", { id: "search", type: "search", placeholder: "Find a file" })
  );
  #matches = html("div", { id: "matches" });
  #notice = html("span", { id: "notice", role: "status" });
  #depth = html("span", { id: "depth" });
  #shallower = button({ id: "shallower", title: "Less detail" }, "−", () => this.#changeDepth(-1));
  #deeper = button({ id: "deeper", title: "More detail" }, "+", () => this.#changeDepth(1));
  #cycles = button({ id: "cycles" }, "", () => this.#host.list("Imports That Close Cycles", this.#closingImports()));
  #switches = {
    tests: this.#checkbox("tests", (tests) => ({ tests })),
    typeOnly: this.#checkbox("type-only", (typeOnly) => ({ typeOnly })),
    allEdges: this.#checkbox("all-edges", (allEdges) => ({ allEdges })),
  };

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    const group = (/** @type {HTMLElement[]} */ ...parts) => html("span", { class: "cluster" }, ...parts);
    const { tests, typeOnly, allEdges } = this.#switches;
    const header = html("header", {}, this.#crumbs, this.#cycles, group(this.#shallower, this.#depth, this.#deeper));
    header.append(html("label", {}, tests, "Tests"), html("label", {}, typeOnly, "Type-only"));
    header.append(html("label", {}, allEdges, "All edges"), html("search", {}, this.#search, this.#matches));
    const zoom = this.#viewport.buttons();
    document.body.append(header, this.#frame, html("footer", {}, this.#notice, group(...host.buttons), zoom));
    this.#search.addEventListener("input", () => this.#showMatches());
    this.#search.addEventListener(
      "keydown",
      ({ key }) => key === "Enter" && this.#matches.querySelector("button")?.click(),
    );
    new ResizeObserver(() => this.#viewport.isFitted && this.#redraw()).observe(this.#frame);
  }

  /** Show a structure. Without `options`, the view stays as the user left it. @type {(structure: Structure, options?: Options) => void} */
  show(structure, options) {
    this.#tree = treeOf(structure);
    if (options) this.moveTo(options);
    else this.#redraw();
  }

  /** @param {Options} options */
  moveTo(options) {
    this.options = options;
    this.#viewport.isFitted = true;
    this.#redraw();
    this.#host.moved(options);
  }

  /** @type {(id: string, change: (isOn: boolean) => Options) => HTMLInputElement} */
  #checkbox(id, change) {
    const input = /** @type {HTMLInputElement} */ (html("input", { id, type: "checkbox" }));
    input.addEventListener("change", () => this.moveTo({ ...this.options, ...change(input.checked) }));
    return input;
  }

  /** @param {number} change */
  #changeDepth(change) {
    this.moveTo({ ...this.options, depth: (this.options.depth ?? 1) + change });
  }

  /** @param {Box} box */
  #focusOn(box) {
    this.moveTo({ ...this.options, focus: box.key, depth: 1 });
  }

  #closingImports() {
    return this.view?.edges.flatMap((edge) => edge.closing) ?? [];
  }

  #redraw() {
    if (!this.#tree) return;
    const view = viewOf(this.#tree, this.options);
    this.view = view;
    this.#updateControls(view);
    /** @type {import("./drawing.js").Actions} */
    const actions = {
      node: ({ box }) => (box.kind === "file" ? this.#host.open(box) : this.#focusOn(box)),
      edge: ({ from, to, imports }) => this.#host.list(`${nameOf(from.box)} → ${nameOf(to.box)}`, imports),
      hover: (node, element) => this.#showCard(node?.box, element),
    };
    this.canvas.replaceChildren(view.nodes.length > 0 ? draw(view, this.#frame, actions) : view.notice);
    if (this.#viewport.isFitted) this.#viewport.fit(SMALLEST_FONT_PIXELS / FONT_PIXELS);
  }

  /** @param {View} view */
  #updateControls(view) {
    const { depth = 1, tests = true, typeOnly = true, allEdges = false } = this.options;
    this.#crumbs.replaceChildren(...lineage(view.focus).map((box) => button({}, box.label, () => this.#focusOn(box))));
    this.#switches.tests.checked = tests;
    this.#switches.typeOnly.checked = typeOnly;
    this.#switches.allEdges.checked = allEdges;
    this.#depth.textContent = `Depth ${depth}`;
    this.#shallower.toggleAttribute("disabled", depth <= 1);
    this.#deeper.toggleAttribute("disabled", !view.canDeepen);
    this.#cycles.hidden = this.#closingImports().length === 0;
    this.#cycles.textContent = `Cycles: ${counted(this.#closingImports().length, "import")}`;
    this.#notice.replaceChildren(...legendOf(view.parts), view.notice || HINT);
    this.#card.hidden = true;
  }

  /** Describe a box, in the corner that is farthest from it. @type {(box?: Box, element?: Element) => void} */
  #showCard(box, element) {
    this.#card.hidden = !box;
    if (!box || !element) return;
    const members = box.kind === "group" ? box.children.map((child) => child.label) : [];
    const { route: routes = 0, ...others } = box.entryCounts;
    const some = (/** @type {string[]} */ names, /** @type {number} */ all) =>
      `${names.join(", ")}${all > names.length ? ` and ${all - names.length} more` : ""}`;
    const lines = [
      box.purpose,
      members.length > 0 && `Holds ${members.join(", ")}`,
      routes > 0 && `Serves ${some(box.routes, routes)}`,
      box.entries.length > 0 &&
        `Starts at ${some(
          box.entries,
          Object.values(others).reduce((a, b) => a + b),
        )}`,
      box.mostUsed.length > 0 && `Used most for ${box.mostUsed.join(", ")}`,
    ];
    const title = box.kind === "file" ? box.path : `${nameOf(box)}, ${counted(box.files, "file")}`;
    this.#card.replaceChildren(html("b", {}, title), ...lines.flatMap((line) => (line ? html("p", {}, line) : [])));
    const [{ left, top }, { clientWidth, clientHeight }] = [element.getBoundingClientRect(), document.body];
    this.#card.className = `${left < clientWidth / 2 ? "right" : "left"} ${top < clientHeight / 2 ? "bottom" : "top"}`;
  }

  #showMatches() {
    const words = this.#search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = (words.length > 0 ? (this.#tree?.boxes ?? []) : [])
      .filter((box) => box.kind !== "group" && words.every((word) => box.path.toLowerCase().includes(word)))
      .sort((a, b) => Number(a.test) - Number(b.test) || a.path.length - b.path.length);
    const choose = (/** @type {Box} */ box) => {
      this.#search.value = "";
      this.#matches.replaceChildren();
      this.#focusOn(box);
    };
    const rows = found.slice(0, MOST_MATCHES).map((box) => button({}, box.path, () => choose(box)));
    const rest =
      found.length > MOST_MATCHES ? `${found.length - MOST_MATCHES} more` : found.length ? "" : "Nothing matches";
    this.#matches.replaceChildren(...rows, ...(words.length > 0 && rest ? [html("p", {}, rest)] : []));
  }
}
