/** Choose the boxes and edges to show for one folder, group or file. */
import { boxNamed, counted, holds, isWire, lineage } from "./tree.js";

/**
 * @import { Box, Import, Tree } from "./tree.js"
 * @typedef {{ focus?: string, depth?: number, tests?: boolean, typeOnly?: boolean, allEdges?: boolean }} Options
 * @typedef {{ box: Box, label: string, outside: boolean, major?: boolean, part?: string }} Node
 *   A `major` one holds much of the code. `part` is its folder, where several are open
 * @typedef {{ from: Node, to: Node, imports: Import[], backward: boolean, closing: Import[], shown: boolean,
 *   orders?: boolean }} Edge
 *   A `backward` edge runs against the layers. Its `closing` imports close a cycle. One that `orders` decides the
 *   layers even while it is hidden.
 * @typedef {{ focus: Box, nodes: Node[], edges: Edge[], parts: string[], canDeepen: boolean, notice: string }} View
 */

const MOST_AT_FIRST = 44;
const MOST_BOXES = 150;
const MOST_NEIGHBOURS = { file: 20, group: 8, folder: 8 };
const MOST_RED_EDGES = 5;
const TRUNK_SHARE = 0.7;
const LARGE_SHARE = 0.3;
const MAJOR_SHARE = 0.1;
const LARGE_FILES = 30;
const FEW_BOXES = 9;
const STRAY_SHARE = 0.06; // of a box's imports: a lighter edge would add a layer and teach little

/** @type {(tree: Tree, options: Options) => View} */
export function viewOf(tree, { focus: key = "", depth = 1, tests = true, typeOnly = true, allEdges = false }) {
  const focus = boxNamed(tree, key);
  const { nodes, trunk, canDeepen } = innerNodes(focus, depth, tests);
  const imports = tree.imports.filter(
    ({ to, kind, fromTest, from }) =>
      (tests || !(fromTest || from.test || to.test)) && (typeOnly || kind !== "type-import"),
  );
  const all = bundled(focus, nodes, imports);
  const neighbours = heaviestNeighbours(all, new Set(nodes));
  const importing = new Set(all.flatMap((edge) => (edge.imports.some(isAtRunTime) ? [edge.from, edge.to] : [])));
  const isIdle = (/** @type {Node} */ node) => !importing.has(node) && !node.box.entryCounts.route;
  const isInParts = nodes.some((node) => node.part);
  const isAside = (/** @type {Node} */ node) =>
    !allEdges && (node.outside || isInParts) && node.box.kind === "file" && isIdle(node); // such as a tool's settings
  const present = new Set([
    ...nodes.filter((node) => !isAside(node)),
    ...neighbours.slice(0, MOST_NEIGHBOURS[focus.kind]),
  ]);
  const edges = all.filter(({ from, to }) => present.has(from) && present.has(to));
  markCycles(edges, focus);
  for (const edge of allEdges ? edges : essentialEdges(edges, focus)) edge.shown = true;

  const hidden = edges.filter((edge) => !edge.shown).length;
  const absent = nodes.length + neighbours.length - present.size;
  const remarks = [
    nodes.length === 0 &&
      (focus.test ? "There are only tests here. Tick Tests to see them." : "There is no code to draw."),
    key !== focus.key && !`${focus.path}/`.startsWith(`${key}/`) && !/^\d+:/.test(key) && `${key} has no code to draw.`,
    trunk !== focus && `Filled boxes are in ${trunk.path}/.`,
    hidden > 0 && `${counted(hidden, "edge")} hidden as implied or light: hover over a box to see its own.`,
    absent > 0 && `${counted(absent, "minor neighbour")} left out.`,
    edges.some((edge) => edge.shown && edge.closing.length > 0) && "Red edges close cycles.",
  ];
  const parts = [...new Set(nodes.flatMap((node) => node.part ?? []))];
  return { focus, nodes: [...present], edges, parts, canDeepen, notice: remarks.filter(Boolean).join(" ") };
}

/**
 * Return what the focus holds. A folder with nearly all of its code is opened at once, and its siblings recede. Where
 * that leaves few boxes, such as a client and a server, the large ones are opened too.
 * @type {(focus: Box, depth: number, tests: boolean) => { nodes: Node[], trunk: Box, canDeepen: boolean }}
 */
function innerNodes(focus, depth, tests) {
  const inside = (/** @type {Box} */ box) => box.children.filter((child) => tests || !child.test);
  if (focus.kind === "file")
    return { nodes: [{ box: focus, label: focus.label, outside: false }], trunk: focus, canDeepen: false };
  let boxes = inside(focus);
  const mainOf = (/** @type {Box} */ outer) =>
    inside(outer).find((box) => box.kind === "folder" && box.weight > TRUNK_SHARE * outer.weight);
  /** Open the folder with most of the code of `outer`, again and again. @type {(outer: Box) => Box} */
  const openTrunk = (outer) => {
    const main = mainOf(outer);
    return main && open(main) ? openTrunk(main) : outer;
  };
  const partsOf = (/** @type {Box} */ outer) => inside(outer).filter((box) => box.kind !== "file" && box.weight > 0);
  /** @type {(box: Box) => boolean} */
  const hasParts = (box) => {
    const main = mainOf(box);
    return main ? hasParts(main) : partsOf(box).filter((part) => part.kind === "folder").length > 2;
  };
  const open = (/** @type {Box} */ folder) => {
    const fits = boxes.length + inside(folder).length <= MOST_AT_FIRST;
    if (fits) boxes = boxes.flatMap((box) => (box === folder ? inside(box) : box));
    return fits;
  };
  const trunk = openTrunk(focus);
  const parts = partsOf(trunk).length < FEW_BOXES ? partsOf(trunk) : [];
  const isLarge = (/** @type {Box} */ box) =>
    box.weight > Math.min(trunk.weight / 2, Math.max(LARGE_FILES, LARGE_SHARE * trunk.weight));
  const cores = parts.filter((box) => isLarge(box) && hasParts(box) && open(box)).map(openTrunk);
  const opens = (/** @type {Box} */ box) => box.kind !== "file" && (!box.test || focus.test);
  const deeper = () => boxes.flatMap((box) => (opens(box) ? inside(box) : box));
  const canDeepen = () => boxes.some(opens) && deeper().length <= MOST_BOXES;
  for (let level = 1; level < depth && canDeepen(); level++) boxes = deeper();
  const nodes = boxes.map((box) => {
    const part = lineage(box)[lineage(trunk).length] ?? box;
    const core = cores.find((each) => holds(part, each));
    const outside = !holds(core ?? trunk, box);
    const label = core && !outside ? labelBelow(core, box) : labelBelow(outside && !core ? focus : trunk, box);
    return {
      box,
      label,
      outside,
      part: core && !outside ? core.path : undefined,
      major: box.kind !== "file" && box.weight >= Math.max(5, MAJOR_SHARE * focus.weight),
    };
  });
  return { nodes, trunk, canDeepen: canDeepen() };
}

/** @type {(holder: Box, box: Box) => string} */
function labelBelow(holder, box) {
  const steps = lineage(box).slice(lineage(holder).length);
  const labels = steps.filter((step) => step === box || step.kind !== "group").map((step) => step.label);
  return labels.slice(-2).join("/");
}

/**
 * Return the edges that have an end among `nodes`. A file outside the focus counts for the largest box beside it.
 * @type {(focus: Box, nodes: Node[], imports: Import[]) => Edge[]}
 */
function bundled(focus, nodes, imports) {
  const nodeOf = new Map(nodes.map((node) => [node.box, node]));
  const owner = (/** @type {Box} */ file) => {
    const box = lineage(file).find((step) => nodeOf.has(step) || !(holds(step, focus) || holds(focus, step)));
    if (box && !nodeOf.has(box)) {
      const isNear = box.parent === focus.parent && focus.kind === "file";
      nodeOf.set(box, {
        box,
        label: isNear ? box.label : labelBelow(box.parent?.parent ?? box, box) || box.label,
        outside: true,
      });
    }
    return box && nodeOf.get(box);
  };
  /** @type {Map<string, Edge>} */
  const edges = new Map();
  for (const each of imports.filter(({ from, to }) => holds(focus, from) || holds(focus, to))) {
    const [from, to] = [owner(each.from), owner(each.to)];
    if (!from || !to || from === to) continue;
    const key = `${from.box.first} ${to.box.first}`;
    if (!edges.has(key)) edges.set(key, { from, to, imports: [], backward: false, closing: [], shown: false });
    edges.get(key)?.imports.push(each);
  }
  return [...edges.values()].sort((a, b) => b.imports.length - a.imports.length);
}

/** @type {(edges: Edge[], inner: Set<Node>) => Node[]} */
function heaviestNeighbours(edges, inner) {
  /** @type {Map<Node, number>} */
  const weights = new Map();
  for (const { from, to, imports } of edges) {
    for (const node of [from, to].filter((end) => !inner.has(end))) {
      weights.set(node, (weights.get(node) ?? 0) + imports.length / (node.box.test ? 100 : 1));
    }
  }
  return [...weights].sort((a, b) => b[1] - a[1]).map(([node]) => node);
}

/**
 * Return a function that gives all that a start leads to in one or more steps.
 * @template T
 * @param {[T, T][]} pairs
 * @returns {(start: T) => Set<T>}
 */
function reachability(pairs) {
  /** @type {Map<T, Set<T>>} */
  const next = new Map();
  for (const [from, to] of pairs) next.set(from, (next.get(from) ?? new Set()).add(to));
  const known = new Map();
  return (start) => {
    if (!known.has(start)) {
      const reached = new Set(next.get(start));
      for (const item of reached) for (const further of next.get(item) ?? []) reached.add(further);
      known.set(start, reached);
    }
    return known.get(start);
  };
}

/** @type {(each: Import) => boolean} */
function isAtRunTime(each) {
  return each.kind !== "type-import" && !isWire(each) && !each.fromTest;
}

/**
 * Set `backward` and `closing`. A loop that is there only because files or subfolders share a box closes no cycle.
 * @type {(edges: Edge[], focus: Box) => void}
 */
function markCycles(edges, focus) {
  const inner = edges.filter(({ from, to }) => holds(focus, from.box) && holds(focus, to.box));
  const reach = reachability(inner.map(({ from, to }) => [from, to]));
  const part = (/** @type {Node} */ node, /** @type {Box} */ file) =>
    lineage(file).findLast((step) => holds(node.box, step) && step.kind === "folder") ?? file;
  const partsReach = reachability(
    inner.flatMap(({ from, to, imports }) =>
      imports.filter(isAtRunTime).map((each) => /** @type {[Box, Box]} */ ([part(from, each.from), part(to, each.to)])),
    ),
  );
  for (const edge of inner.filter(({ from, to }) => from.box.first > to.box.first && reach(to).has(from))) {
    edge.backward = true;
    edge.closing = edge.imports.filter(
      (each) => isAtRunTime(each) && partsReach(part(edge.to, each.to)).has(part(edge.from, each.from)),
    );
  }
  // A neighbour stands on one side: that of its heaviest edge, which comes first.
  const imports = new Map();
  for (const edge of edges.filter((each) => !inner.includes(each))) {
    const neighbour = holds(focus, edge.from.box) ? edge.to : edge.from;
    if (!imports.has(neighbour)) imports.set(neighbour, neighbour === edge.from);
    edge.backward = imports.get(neighbour) !== (neighbour === edge.from);
  }
}

/**
 * Return the edges that no chain of others implies, unless they are stray, the heaviest that close cycles, and one for each other box.
 * @type {(edges: Edge[], focus: Box) => Edge[]}
 */
function essentialEdges(edges, focus) {
  if (focus.kind === "file") return edges;
  const isMinor = (/** @type {Node} */ node) => node.outside || (node.box.test && !focus.test);
  const isWeak = (/** @type {Edge} */ { imports }) =>
    !focus.test && imports.every((each) => each.fromTest || (isWire(each) && each.kind !== "request"));
  const major = edges.filter((edge) => !isMinor(edge.from) && !isMinor(edge.to) && !isWeak(edge));
  for (const edge of edges) edge.orders = !edge.backward && (edge.from.box.test || edge.imports.some(isAtRunTime));
  const outflow = (/** @type {Node} */ node) =>
    major.reduce((sum, { from, imports }) => sum + (from === node ? imports.length : 0), 0);
  const isStray = (/** @type {Edge} */ { from, imports }) =>
    from.box.kind !== "file" && imports.length < STRAY_SHARE * outflow(from);
  const forward = major.filter((edge) => !edge.backward && !isStray(edge));
  const firm = forward.filter(({ imports }) => focus.test || imports.some(isAtRunTime));
  const reach = reachability(firm.map(({ from, to }) => [from, to]));
  const isImplied = (/** @type {Edge} */ { from, to }) =>
    firm.some((step) => step.from === from && reach(step.to).has(to));
  const red = edges.filter((edge) => edge.closing.length > 0).slice(0, MOST_RED_EDGES);
  const chosen = [...forward.filter((edge) => !isImplied(edge)), ...red];
  const served = new Set(chosen.flatMap(({ from, to }) => [from, to]));
  for (const edge of edges.filter(({ from, to }) => !served.has(from) || !served.has(to))) {
    if (served.has(edge.from) && served.has(edge.to)) continue;
    chosen.push(edge);
    served.add(edge.from).add(edge.to);
  }
  return chosen;
}
