import { hint, html, section } from "./dom.js";

const COLOURS = ["#3b82f6", "#f59e0b", "#8b5cf6", "#14b8a6", "#ec4899", "#94a3b8"];
/** @type {Record<string, string>} */
const FIXED = { Completed: "#22a052", Failed: "#e5484d" };

/** Stacked bars. Each point is a period, a series and an amount. @type {(title: string, points: [string, string, number][]) => HTMLElement} */
export function barChart(title, points) {
  if (points.length === 0) return section(title, hint("None in this period."));
  const { Chart } = /** @type {any} */ (globalThis);
  for (const old of Object.values(Chart.instances)) {
    if (old.canvas.dataset.shown && !old.canvas.isConnected) old.destroy();
  }
  const labels = [...new Set(points.map(([period]) => period))];
  const datasets = [...new Set(points.map(([, series]) => series))].map((label, i) => ({
    label,
    backgroundColor: FIXED[label] ?? COLOURS[i % COLOURS.length],
    maxBarThickness: 36,
    data: labels.map((at) =>
      points.filter(([period, series]) => period === at && series === label).reduce((sum, point) => sum + point[2], 0),
    ),
  }));
  const canvas = html("canvas", { role: "img", "aria-label": title });
  Chart.defaults.color = "#7d8a9b";
  Chart.defaults.borderColor = "#7d8a9b33";
  requestAnimationFrame(() => {
    canvas.dataset.shown = "yes";
    new Chart(canvas, {
      type: "bar",
      data: { labels, datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        plugins: { legend: { position: "bottom", labels: { boxWidth: 10 } } },
        scales: { x: { stacked: true }, y: { stacked: true, ticks: { precision: 0 } } },
      },
    });
  });
  return section(title, html("div", { class: "chart" }, canvas));
}
