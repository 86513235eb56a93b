/** A structure from the server, linked up for walking. */

/**
 * @typedef {{ key: string, path: string, label: string, kind: "folder" | "group" | "file", parent: number,
 *   test: boolean, purpose: string, routes: string[], mostUsed: string[], entries: string[],
 *   entryCounts: Record<string, number> }} WireBox
 * @typedef {{ boxes: WireBox[], imports: [number, number, number, string, boolean][] }} Structure
 * @typedef {Omit<WireBox, "parent"> & { first: number, last: number, parent?: Box, children: Box[], files: number,
 *   weight: number }} Box `first` and `last` span its boxes' indexes; `weight` counts its files of implementation
 * @typedef {{ from: Box, to: Box, line: number, kind: string, fromTest: boolean }} Import
 * @typedef {{ top: Box, boxes: Box[], imports: Import[] }} Tree
 */

/** @type {(structure: Structure) => Tree} */
export function treeOf(structure) {
  /** @type {Box[]} */
  const boxes = [];
  structure.boxes.forEach((wire, first) => {
    const box = { ...wire, first, last: first, parent: boxes[wire.parent], children: [], files: 0, weight: 0 };
    boxes.push(box);
    box.parent?.children.push(box);
    for (const holder of lineage(box)) {
      holder.last = first;
      holder.files += Number(box.kind === "file");
      holder.weight += Number(box.kind === "file" && !box.test);
    }
  });
  const at = (/** @type {number} */ index) => /** @type {Box} */ (boxes[index]);
  const imports = structure.imports.map(([from, to, line, kind, fromTest]) => {
    return { from: at(from), to: at(to), line, kind, fromTest };
  });
  return { top: at(0), boxes, imports };
}

/** Return the boxes from the top folder down to `box`. @type {(box: Box) => Box[]} */
export function lineage(box) {
  return box.parent ? [...lineage(box.parent), box] : [box];
}

/** @type {(outer: Box, inner: Box) => boolean} */
export function holds(outer, inner) {
  return outer.first <= inner.first && inner.first <= outer.last;
}

/** Return the box with this key, or else the nearest that holds its path. @type {(tree: Tree, key: string) => Box} */
export function boxNamed(tree, key) {
  const folders = tree.boxes.filter((box) => box.kind === "folder");
  return (
    tree.boxes.find((box) => box.key === key) ??
    folders.find((box) => box.path.startsWith(`${key}/`)) ?? // the end of a chain such as src/main/java
    folders.findLast((box) => key.replace(/^\d+:/, "").startsWith(`${box.path}/`)) ??
    tree.top
  );
}

/** @type {(box: Box) => string} */
export function nameOf(box) {
  return box.kind === "group" ? `${box.path || "."}/{${box.label}}` : box.path || box.label;
}

/** What an edge of each kind that comes from a string is called. @type {Record<string, string>} */
const WIRES = { request: "request", name: "mention", file: "mention", runs: "run", fixture: "fixture use" };

/** @type {(each: Import) => boolean} */
export function isWire({ kind }) {
  return kind in WIRES;
}

/** Return words such as "3 imports, 2 requests". @type {(imports: Import[]) => string} */
export function tally(imports) {
  const nouns = imports.map(({ kind }) => WIRES[kind] ?? "import");
  return [...new Set(nouns)].map((noun) => counted(nouns.filter((each) => each === noun).length, noun)).join(", ");
}

/** @type {(amount: number, noun: string) => string} */
export function counted(amount, noun) {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
