/** The viewer's host in a browser: files are links, imports are listed in a panel, and Back goes back. */
import { button, html } from "./elements.js";
import { tally } from "./tree.js";
import { Viewer } from "./viewer.js";

/** @type {{ structure: import("./tree.js").Structure, options: import("./view.js").Options, links: string }} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
const panel = html("aside", { hidden: "" });

/** @type {(path: string, line?: number) => HTMLElement} */
function linkTo(path, line) {
  const address = `${data.links}${path.split("/").map(encodeURIComponent).join("/")}${line ? `#L${line}` : ""}`;
  return html("a", { href: address, target: "_blank", rel: "noreferrer" }, line ? `${path}:${line}` : path);
}

/** @type {(title: string, rows: HTMLElement[]) => void} */
function showPanel(title, rows) {
  const close = button({ title: "Close" }, "✕", () => panel.toggleAttribute("hidden", true));
  const list = html("ul");
  for (const row of rows) list.append(row);
  panel.replaceChildren(html("h2", {}, title, close), list);
  panel.hidden = false;
}

/** @type {(each: import("./tree.js").Import) => HTMLElement} */
function importRow({ from, to, line }) {
  return html("li", {}, linkTo(from.path, line), " → ", linkTo(to.path));
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

const viewer = new Viewer({
  buttons: [button({ id: "theme" }, "Light or dark", switchTheme)],
  open(file) {
    viewer.moveTo({ ...viewer.options, focus: file.key, depth: 1 });
    const rows = viewer.view?.edges.flatMap((edge) => edge.imports).map(importRow) ?? [];
    showPanel(file.path, [html("li", {}, "Source: ", linkTo(file.path)), ...rows]);
  },
  list: (title, imports) => showPanel(`${title}, ${tally(imports)}`, imports.map(importRow)),
  moved(options) {
    panel.hidden = true;
    if (!history.state) history.replaceState(options, "");
    else if (JSON.stringify(options) !== JSON.stringify(history.state)) history.pushState(options, "");
  },
});
document.body.append(panel);
window.addEventListener("popstate", ({ state }) => viewer.moveTo(state ?? data.options));
viewer.show(data.structure, history.state ?? data.options);
