/** Mermaid's drawing, with its nodes and edges made into buttons. */
import { flowchart } from "@mermaid-js/diagram-flowchart";
import mermaid from "mermaid/slim";
import type { Diagram } from "../src/protocol";
import { count } from "../src/text";
import { LARGEST_FIT } from "./viewport";

export interface Clicks {
  module(module: Diagram["modules"][number]): void;
  edge(edge: Diagram["edges"][number]): void;
}

await mermaid.registerPlugins([flowchart]);
mermaid.initialize({
  theme: "base", // diagram.css gives the colours
  securityLevel: "strict",
  flowchart: { minNodeWidth: 40, wrappingWidth: 400, padding: 8, nodeSpacing: 16, rankSpacing: 24 },
  themeVariables: { fontSize: "22px" }, // large against the gaps, so that names can be read when zoomed out
});

/** Left to right or top to bottom, whichever can be shown larger in `frame`. */
async function render(diagram: Diagram, frame: HTMLElement): Promise<string> {
  const source = diagram.mermaid.replaceAll("|1|", ""); // these labels say little, and take a fifth of the room
  const across = await mermaid.render("diagram", source);
  const down = await mermaid.render("diagram", source.replace(/^flowchart LR/, "flowchart TB"));
  const scale = ({ width, height }: typeof across) =>
    Math.min(frame.clientWidth / width, frame.clientHeight / height, LARGEST_FIT);
  return scale(down) > scale(across) ? down.svg : across.svg;
}

function makeButton(element: SVGElement, tooltip: string, press: () => void): void {
  const title = document.createElementNS(element.namespaceURI, "title");
  title.textContent = tooltip;
  element.prepend(title);
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", element.matches(".edgeLabel") ? "-1" : "0");
  element.addEventListener("click", press);
  element.addEventListener("keydown", (event) => event.key === "Enter" && press());
}

/** A line is too thin to click, so an invisible wide one lies over it. */
function widen(edge: SVGElement): void {
  const target = document.createElementNS(edge.namespaceURI, "path");
  target.setAttribute("d", edge.querySelector("path")?.getAttribute("d") ?? "");
  target.classList.add("target");
  edge.append(target);
}

export async function draw(diagram: Diagram, frame: HTMLElement, clicks: Clicks): Promise<SVGSVGElement> {
  const holder = document.createElement("div");
  holder.innerHTML = await render(diagram, frame);
  const svg = holder.firstElementChild as SVGSVGElement;
  svg.setAttribute("width", String(svg.viewBox.baseVal.width));
  svg.setAttribute("height", String(svg.viewBox.baseVal.height));
  svg.setAttribute("role", "group");

  const parts = (id: string) => [...svg.querySelectorAll<SVGElement>(`[data-id="${CSS.escape(id)}"]`)];
  const nodes = new Map(diagram.modules.map((module) => [module.path, parts(module.id)]));
  const partsOf = (edge: Diagram["edges"][number]) => [
    ...parts(edge.id),
    ...(nodes.get(edge.from) ?? []),
    ...(nodes.get(edge.to) ?? []),
  ];

  function lightOnHover(element: SVGElement, related: SVGElement[]): void {
    const light = (on: boolean) => {
      svg.classList.toggle("dimmed", on);
      for (const part of [element, ...related]) part.classList.toggle("lit", on);
    };
    element.addEventListener("pointerenter", () => light(true));
    element.addEventListener("pointerleave", () => light(false));
  }

  for (const module of diagram.modules) {
    const edges = diagram.edges.filter(({ from, to }) => from === module.path || to === module.path);
    const tooltip = module.kind === "folder" ? `${module.path}, ${count(module.files, "file")}` : module.path;
    for (const node of nodes.get(module.path) ?? []) {
      node.classList.add(module.kind);
      makeButton(node, tooltip, () => clicks.module(module));
      lightOnHover(node, edges.flatMap(partsOf));
    }
  }
  for (const edge of diagram.edges) {
    for (const part of parts(edge.id)) {
      if (part.matches(".edge")) widen(part);
      makeButton(part, `${edge.from} → ${edge.to}, ${count(edge.count, "import")}`, () => clicks.edge(edge));
      lightOnHover(part, partsOf(edge));
    }
  }
  return svg;
}
