import { api } from "../api.js";
import { barChart } from "../charts.js";
import { bar, field, html, live, section, select, table } from "../dom.js";
import { count, figures, short, viewLink } from "../format.js";

const CHARTED_RULES = 6;

/** @type {(report: {totals: any, views: any[], rules: any[]}) => HTMLElement[]} */
function draw({ totals, views, rules }) {
  /** @type {[string, string, number][]} */
  const points = rules
    .slice(0, CHARTED_RULES)
    .flatMap((rule) =>
      Object.entries(rule.days).map(
        ([day, violations]) =>
          /** @type {[string, string, number]} */ ([day, `${short(rule.view)} ${rule.constraint}`, violations]),
      ),
    );
  return [
    figures([
      ["Rows processed", totals.rowsProcessed],
      ["Violations", totals.violations],
      ["Rows dropped", totals.rowsDropped],
      ["Failed refreshes", totals.failures],
    ]),
    barChart("Violations a day, for the worst rules", points.filter((point) => point[2] > 0).sort()),
    html(
      "div",
      { class: "grid wide" },
      section(
        "Rules",
        table(
          ["View", "Rule", "Action", "Violations", "Standing"],
          rules.map((rule) => [
            viewLink(rule.view),
            rule.constraint,
            rule.action,
            count(rule.violations),
            count(rule.standing),
          ]),
          "No view has a rule. Add CONSTRAINT name CHECK (...) to a definition.",
        ),
      ),
      section(
        "Views",
        table(
          ["View", "Rows processed", "Violations", "Dropped"],
          views
            .slice(0, 50)
            .map((view) => [
              viewLink(view.view),
              count(view.totals.rowsProcessed),
              count(view.totals.violations),
              count(view.totals.rowsDropped),
            ]),
          "Nothing was refreshed in this period.",
        ),
      ),
    ),
  ];
}

export function quality() {
  const days = select("days", ["7", "1", "30"]);
  const report = live(() => api(`api/quality?days=${days.value}`), draw, 5000);
  days.addEventListener("change", report.reload);
  return [bar(html("h1", {}, "Quality"), field("Days", days)), report];
}
