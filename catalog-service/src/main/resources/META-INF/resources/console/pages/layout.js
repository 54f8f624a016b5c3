/** Places the nodes of a lineage, left to right. */

export const WIDTH = 230;
export const HEIGHT = 62;
const GAP_X = 70;
const GAP_Y = 22;
/** Past this many connected nodes, untangling the edges takes seconds. */
const MAX_UNTANGLED = 150;

/** Gives each node's top left corner. @type {(names: string[], edges: {from: string, to: string}[]) => Map<string, {x: number, y: number}>} */
export function layout(names, edges) {
  const { dagre } = /** @type {any} */ (globalThis);
  const whole = new dagre.graphlib.Graph();
  for (const name of names) whole.setNode(name);
  for (const edge of edges) whole.setEdge(edge.from, edge.to);
  const places = new Map();
  let top = 4;
  for (const members of dagre.graphlib.alg.components(whole)) {
    const part = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", ranksep: GAP_X, nodesep: GAP_Y });
    for (const name of members) part.setNode(name, { width: WIDTH, height: HEIGHT });
    for (const name of members) {
      for (const reader of whole.successors(name)) part.setEdge(name, reader, {});
    }
    if (members.length > MAX_UNTANGLED || part.edgeCount() < 2) inColumns(part, dagre.graphlib.alg.topsort(part));
    else dagre.layout(part);
    for (const name of members)
      places.set(name, { x: part.node(name).x - WIDTH / 2 + 4, y: part.node(name).y - HEIGHT / 2 + top });
    top = Math.max(...members.map((/** @type {string} */ name) => places.get(name).y)) + HEIGHT + GAP_Y;
  }
  return places;
}

/** A column for each depth. @type {(graph: any, ordered: string[]) => void} */
function inColumns(graph, ordered) {
  /** @type {number[]} */
  const filled = [];
  for (const name of ordered) {
    const depth =
      Math.max(-1, ...graph.predecessors(name).map((/** @type {string} */ source) => graph.node(source).depth)) + 1;
    filled[depth] = (filled[depth] ?? -1) + 1;
    Object.assign(graph.node(name), {
      depth,
      x: depth * (WIDTH + GAP_X) + WIDTH / 2,
      y: filled[depth] * (HEIGHT + GAP_Y) + HEIGHT / 2,
    });
  }
}
