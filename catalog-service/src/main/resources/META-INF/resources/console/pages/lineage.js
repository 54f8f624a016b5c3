import { api } from "../api.js";
import { bar, button, hint, html, live, svg } from "../dom.js";
import { count, duration, policy, problem, rows, short, viewLink } from "../format.js";
import { HEIGHT, layout, WIDTH } from "./layout.js";

const MAX_LABEL = 28;

/** The names with all that is upstream and downstream of them. @type {(names: string[], edges: any[]) => Set<string>} */
function related(names, edges) {
  return new Set(
    [
      ["from", "to"],
      ["to", "from"],
    ].flatMap(([start, end]) => {
      const next = Map.groupBy(edges, (edge) => edge[start]);
      const found = new Set(names);
      for (const name of found) {
        for (const edge of next.get(name) ?? []) found.add(edge[end]);
      }
      return [...found];
    }),
  );
}

/** @type {(node: any, last: any, place: {x: number, y: number}, choose: () => void) => SVGElement} */
function box(node, last, place, choose) {
  const name = short(node.name);
  const lines = [
    name.length > MAX_LABEL ? `…${name.slice(1 - MAX_LABEL)}` : name,
    node.state ? `${node.state} · ${rows(last)}` : node.kind,
    last && `${policy(last)} · ${duration(last.durationMillis)} · ${count(last.outcome.counts.rowsDropped)} dropped`,
  ];
  return svg(
    "a",
    {
      class: `node ${node.state ?? ""}`,
      href: location.hash,
      "data-name": node.name,
      transform: `translate(${place.x} ${place.y})`,
      onclick: (/** @type {Event} */ event) => {
        event.preventDefault();
        choose();
      },
    },
    svg("title", {}, node.name),
    svg("rect", { width: WIDTH, height: HEIGHT, rx: node.state ? 6 : 20 }),
    lines.map((text, i) =>
      svg("text", { class: i === 0 ? "name" : "", x: 14, y: (node.state ? 19 : 27) + 17 * i }, text),
    ),
  );
}

/** @type {(from: {x: number, y: number}, to: {x: number, y: number}) => SVGElement} */
function curve(from, to) {
  const middle = (from.x + WIDTH + to.x) / 2;
  return svg("path", {
    class: "edge",
    d: `M${from.x + WIDTH} ${from.y + HEIGHT / 2}C${middle} ${from.y + HEIGHT / 2} ${middle} ${to.y + HEIGHT / 2} ${to.x} ${to.y + HEIGHT / 2}`,
  });
}

/** @type {(focus: string) => HTMLElement[]} */
export function lineage(focus) {
  const search = html("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    oninput: () => picture.reload(),
  });
  const actions = bar(hint("Choose a node to focus on it or refresh from it."));
  let zoom = 1;
  let chosen = "";
  let placed = { key: "", places: new Map() };

  /** @type {(node: any) => void} */
  const choose = (node) => {
    chosen = node.name;
    const start = (/** @type {object} */ request) => () => api("api/runs", "POST", request);
    actions.replaceChildren(
      ...bar(
        html("strong", {}, node.state ? viewLink(node.name) : short(node.name)),
        button("Focus", () => {
          location.hash = `#/lineage/${encodeURIComponent(node.name)}`;
        }),
        node.state && button("Refresh", start({ views: [node.name] })),
        node.read && !node.name.includes("/") && button("Refresh downstream", start({ sources: [node.name] })),
        problem(node.failure),
      ).childNodes,
    );
    picture.reload();
  };

  /** @type {(data: any[]) => Element} */
  const draw = ([graph, lasts, text]) => {
    const wanted = graph.nodes
      .map((/** @type {any} */ node) => node.name)
      .filter((/** @type {string} */ name) => (text ? name.toLowerCase().includes(text) : !focus || name === focus));
    const shown = related(wanted, graph.edges);
    if (shown.size === 0)
      return hint(graph.nodes.length ? "No name matches." : "There are no views yet. Create one on the SQL page.");
    const edges = graph.edges.filter((/** @type {any} */ edge) => shown.has(edge.from) && shown.has(edge.to));
    const key = JSON.stringify([[...shown], edges]);
    if (placed.key !== key) placed = { key, places: layout([...shown], edges) };
    const { places } = placed;
    const read = new Set(graph.edges.map((/** @type {any} */ edge) => edge.from));
    const [width, height] = [
      Math.max(...[...places.values()].map((place) => place.x)) + WIDTH + 4,
      Math.max(...[...places.values()].map((place) => place.y)) + HEIGHT + 4,
    ];
    return svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, width: width * zoom, height: height * zoom },
      edges.map((/** @type {any} */ edge) => curve(places.get(edge.from), places.get(edge.to))),
      graph.nodes
        .filter((/** @type {any} */ node) => shown.has(node.name))
        .map((/** @type {any} */ node) => {
          const element = box(node, lasts[node.name], places.get(node.name), () =>
            choose({ ...node, read: read.has(node.name) }),
          );
          element.classList.toggle("chosen", node.name === chosen);
          return element;
        }),
    );
  };

  const load = async () => {
    const [graph, views] = await Promise.all([api("api/lineage"), api("api/views")]);
    return [
      graph,
      Object.fromEntries(views.map((/** @type {any} */ view) => [view.name, view.lastRefresh])),
      search.value.toLowerCase(),
      zoom,
      chosen,
    ];
  };
  const picture = live(load, draw, 600);
  const zoomBy = (/** @type {number} */ factor) => () => {
    zoom *= factor;
    return picture.reload();
  };
  return [
    bar(
      html("h1", {}, focus ? `Lineage of ${short(focus)}` : "Lineage"),
      focus &&
        button("Show all", () => {
          location.hash = "#/lineage";
        }),
      search,
      button("Zoom out", zoomBy(0.8)),
      button("Zoom in", zoomBy(1.25)),
    ),
    html("section", { class: "canvas" }, picture),
    actions,
  ];
}
