/** Place boxes in layers, importers first, and route the edges between them (Sugiyama's method). */

/**
 * @import { Edge, Node } from "./view.js"
 * @typedef {{ x: number, y: number, width: number, height: number }} Rectangle `x` and `y` are its centre
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ width: number, height: number, isDown: boolean, places: Map<Node, Rectangle>,
 *   routes: Map<Edge, Point[]> }} Layout
 * @typedef {{ node?: Node, layer: number, breadth: number, at: number, linked: Slot[] }} Slot
 *   A box, or without `node` the place where an edge crosses a layer
 */

const BOX_HEIGHT = 28;
const BOX_GAP = 14;
const EDGE_GAP = 12;
const LAYER_GAPS = { down: 32, across: 56, most: 80 };
const SWEEPS = 12;
const READABLE_SCALE = 0.79;

/**
 * Return the layout that shows largest in `frame`, of both directions and several limits on a layer. Hidden edges
 * point down the layers too, unless that would make the picture much too large.
 * @type {(widths: Map<Node, number>, edges: Edge[], frame: { width: number, height: number }) => Layout}
 */
export function bestLayout(widths, edges, frame) {
  const limits = [...new Set([widths.size, 24, 16, 12, 9, 7, 5, 4, 3].filter((limit) => limit <= widths.size))];
  const shown = edges.filter((edge) => edge.shown);
  const scale = (/** @type {Layout} */ { width, height }) => Math.min(frame.width / width, frame.height / height, 1);
  const best = (/** @type {Edge[]} */ ordering) =>
    limits
      .map((limit) => assignLayers([...widths.keys()], ordering, limit))
      .flatMap((layerOf) => [true, false].map((isDown) => ({ ...layOut(widths, shown, isDown, layerOf, 1), layerOf })))
      .reduce((best, layout) => (scale(layout) > 1.04 * scale(best) ? layout : best));
  const strict = best(edges.filter((edge) => edge.shown || edge.orders));
  const chosen = scale(strict) >= READABLE_SCALE ? strict : best(shown);
  const roomy = layOut(widths, shown, chosen.isDown, chosen.layerOf, 1.7);
  return scale(roomy) === 1 ? roomy : chosen;
}

/** @type {(edge: Edge) => [Node, Node]} */
function upperAndLower({ from, to, backward }) {
  return backward ? [to, from] : [from, to];
}

/**
 * Return each box's layer, with at most `limit` in one. A box lies just above the highest that it imports.
 * @type {(nodes: Node[], edges: Edge[], limit: number) => Map<Node, number>}
 */
function assignLayers(nodes, edges, limit) {
  const pairs = edges.map(upperAndLower);
  /** @type {Map<Node, number>} */
  const heights = new Map();
  /** @type {Map<number, number>} */
  const sizes = new Map();
  const put = (/** @type {Node} */ node, /** @type {number} */ wanted, /** @type {number} */ step) => {
    let height = wanted;
    while ((sizes.get(height) ?? 0) >= limit) height += step;
    sizes.set(height, (sizes.get(height) ?? 0) + 1);
    heights.set(node, height);
    return height;
  };
  const below = (/** @type {Node} */ node) => pairs.filter(([upper]) => upper === node).map(([, lower]) => lower);
  const above = (/** @type {Node} */ node) => pairs.filter(([, lower]) => lower === node).map(([upper]) => upper);
  /** @type {(node: Node) => number} */
  const heightOf = (node) =>
    heights.get(node) ?? (below(node).length > 0 ? put(node, 1 + Math.max(...below(node).map(heightOf)), 1) : 0);
  const [importers, leaves] = [nodes.filter((node) => below(node).length), nodes.filter((node) => !below(node).length)];
  importers.forEach(heightOf);
  for (const node of leaves.filter((leaf) => above(leaf).length)) {
    put(node, Math.min(...above(node).map(heightOf)) - 1, -1);
  }
  const lowest = Math.min(1, ...heights.values());
  for (const node of leaves.filter((leaf) => !heights.has(leaf))) put(node, lowest - 1, -1);
  const used = [...sizes.keys()].sort((a, b) => b - a);
  return new Map([...heights].map(([node, height]) => [node, used.indexOf(height)]));
}

/** @type {(widths: Map<Node, number>, edges: Edge[], isDown: boolean, layerOf: Map<Node, number>, spread: number) => Layout} */
function layOut(widths, edges, isDown, layerOf, spread) {
  /** @type {Slot[][]} */
  const layers = [];
  const addSlot = (/** @type {number} */ layer, /** @type {Node | undefined} */ node) => {
    const breadth = node ? BOX_GAP + (isDown ? (widths.get(node) ?? 0) : BOX_HEIGHT) : EDGE_GAP;
    const slot = /** @type {Slot} */ ({ node, layer, breadth, at: 0, linked: [] });
    layers[layer] = [...(layers[layer] ?? []), slot];
    return slot;
  };
  const slots = new Map([...layerOf].map(([node, at]) => [node, addSlot(at, node)]));
  const chains = edges.map((edge) => {
    const [upper, lower] = /** @type {[Slot, Slot]} */ (upperAndLower(edge).map((node) => slots.get(node)));
    const chain = [upper];
    for (let last = upper; last !== lower; chain.push(last)) {
      const next = last.layer + 1 < lower.layer ? addSlot(last.layer + 1, undefined) : lower;
      last.linked.push(next);
      next.linked.push(last);
      last = next;
    }
    return { edge, chain };
  });
  arrange(layers);

  const all = layers.flat();
  const start = Math.min(...all.map((slot) => slot.at - slot.breadth / 2));
  const breadth = Math.max(...all.map((slot) => slot.at + slot.breadth / 2)) - start;
  const gaps = layers.map((layer) => {
    const spans = layer.flatMap((slot) =>
      slot.linked.map((next) => (next.layer > slot.layer ? Math.abs(next.at - slot.at) : 0)),
    );
    return Math.max(
      spread * (isDown ? LAYER_GAPS.down : LAYER_GAPS.across),
      Math.min(Math.max(0, ...spans) / 6, LAYER_GAPS.most),
    );
  });
  const lengthOf = (/** @type {Slot} */ { node }) => (!node ? 0 : isDown ? BOX_HEIGHT : (widths.get(node) ?? 0));
  const depths = layers.map((layer) => Math.max(...layer.map(lengthOf)));
  const depthOf = (/** @type {Slot} */ slot) => depths[slot.layer] ?? 0;
  const middle = (/** @type {Slot} */ slot) =>
    depths.slice(0, slot.layer).reduce((sum, depth, at) => sum + depth + (gaps[at] ?? 0), 2 + depthOf(slot) / 2);
  const point = (/** @type {number} */ across, /** @type {number} */ along) =>
    isDown ? { x: across - start, y: along } : { x: along, y: across - start };
  /** Edges leave a box side by side, in the order of where they go. */
  const port = (/** @type {Slot} */ slot, /** @type {Slot | undefined} */ other) => {
    const side = slot.linked.filter(({ layer }) => layer === other?.layer).sort((a, b) => a.at - b.at);
    const step = Math.min(EDGE_GAP + 4, (slot.breadth - BOX_GAP - 8) / side.length);
    return slot.at + (other && slot.node ? step * (side.indexOf(other) - (side.length - 1) / 2) : 0);
  };
  const routes = chains.map(({ edge, chain }) => {
    const points = chain.flatMap((slot, at) => {
      const [across, reach] = [port(slot, chain[at + 1] ?? chain[at - 1]), (slot.node ? lengthOf(slot) : 0) / 2];
      const [enters, leaves] = [middle(slot) - depthOf(slot) / 2, middle(slot) + depthOf(slot) / 2];
      const alongs = !slot.node
        ? [enters, leaves]
        : at === 0
          ? [middle(slot) + reach, leaves]
          : [enters, middle(slot) - reach];
      return alongs.map((along) => point(across, along));
    });
    return /** @type {[Edge, Point[]]} */ ([edge, edge.backward ? points.reverse() : points]);
  });
  const places = [...slots].map(([node, slot]) => {
    const place = { ...point(slot.at, middle(slot)), width: widths.get(node) ?? 0, height: BOX_HEIGHT };
    return /** @type {[Node, Rectangle]} */ ([node, place]);
  });
  const length = depths.reduce((sum, depth, at) => sum + depth + (gaps[at - 1] ?? 0), 4);
  const [width, height] = isDown ? [breadth, length] : [length, breadth];
  return { width, height, isDown, places: new Map(places), routes: new Map(routes) };
}

/** Order each layer by the mean place of its links, to avoid crossings, then straighten. @type {(layers: Slot[][]) => void} */
function arrange(layers) {
  for (const layer of layers) pack(layer, () => 0);
  for (let sweep = 0; sweep < 2 * SWEEPS; sweep++) {
    const [reorders, side] = [sweep < SWEEPS, sweep % 2 ? 1 : -1];
    for (const layer of side < 0 ? layers : layers.toReversed()) {
      const means = new Map(
        layer.map((slot) => {
          const near = slot.linked.filter((other) => !reorders || other.layer === slot.layer + side);
          const mean = near.reduce((sum, other) => sum + other.at, 0) / near.length;
          return [slot, near.length > 0 ? mean : slot.linked.length > 0 ? slot.at : 0];
        }),
      );
      const wanted = (/** @type {Slot} */ slot) => means.get(slot) ?? 0;
      if (reorders) layer.sort((a, b) => wanted(a) - wanted(b));
      pack(layer, reorders ? () => 0 : wanted);
    }
  }
  const linked = layers.flat().filter((slot) => slot.linked.length > 0);
  const centre = linked.reduce((sum, slot) => sum + slot.at, 0) / (linked.length || 1);
  for (const layer of layers.filter((slots) => slots.every((slot) => slot.linked.length === 0)))
    pack(layer, () => centre);
}

/**
 * Put each slot as near to where it is wanted as the order allows: neighbours that would overlap move as one block.
 * @type {(layer: Slot[], wanted: (slot: Slot) => number) => void}
 */
function pack(layer, wanted) {
  /** @type {{ slots: Slot[], start: number, breadth: number }[]} */
  const blocks = [];
  for (const slot of layer) {
    let block = { slots: [slot], start: wanted(slot) - slot.breadth / 2, breadth: slot.breadth };
    for (let last = blocks.at(-1); last && last.start + last.breadth > block.start; last = blocks.at(-1)) {
      const slots = [...last.slots, ...block.slots];
      const start = (last.start * last.slots.length + (block.start - last.breadth) * block.slots.length) / slots.length;
      block = { slots, start, breadth: last.breadth + block.breadth };
      blocks.pop();
    }
    blocks.push(block);
  }
  for (let { slots, start } of blocks) {
    for (const slot of slots) {
      slot.at = start + slot.breadth / 2;
      start += slot.breadth;
    }
  }
}
