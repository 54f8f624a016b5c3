import { api, refresh } from "../api.js";
import { bar, button, html, live, section, table } from "../dom.js";
import { count, duration, figures, policy, problem, short, state, time, viewLink } from "../format.js";

/** The failed views that hold this one back. @type {(view: any, byName: Map<string, any>) => string[]} */
function causes(view, byName) {
  const upstream = new Set(view.sources);
  for (const name of upstream) {
    for (const source of byName.get(name)?.sources ?? []) upstream.add(source);
  }
  return [...upstream].filter((name) => byName.get(name)?.failure);
}

/** @type {(data: [any[], any[] | null]) => HTMLElement[]} */
function draw([views, alerts]) {
  const byName = new Map(views.map((view) => [view.name, view]));
  const failed = views.filter((view) => view.failure);
  const waiting = new Map(
    views.filter((view) => !view.failure && failed.length > 0).map((view) => [view, causes(view, byName)]),
  );
  const blocked = [...waiting.keys()].filter((view) => waiting.get(view)?.length);
  const stale = views.filter((view) => view.state === "Stale" && !blocked.includes(view));
  const attention = [
    ...failed.map((view) => [viewLink(view.name), state(view.state), problem(view.failure)]),
    ...blocked.map((view) => [
      viewLink(view.name),
      state("Blocked"),
      `Waits for ${waiting.get(view)?.map(short).join(", ")}.`,
    ]),
    ...stale.map((view) => [
      viewLink(view.name),
      state("Stale"),
      `A change has waited ${duration(view.lagSeconds * 1000)}. ${view.staleCause}`,
    ]),
  ];
  return [
    figures([
      ["Views", views.length],
      ["Failed", failed.length],
      ["Blocked", blocked.length],
      ["Stale", stale.length],
      ["Open alerts", alerts?.length ?? 0],
    ]),
    section("Needs attention", table(["View", "State", "Why"], attention, "Nothing: every view is fresh.")),
    section(
      "Open alerts",
      table(
        ["View", "Alert", "Since", "What happened"],
        (alerts ?? []).map((alert) => [viewLink(alert.view), alert.kind, time(alert.at), alert.message]),
        alerts ? "None." : "The quality reporter does not answer at this address. Route /api/quality to it.",
      ),
    ),
    section(
      "Views",
      table(
        ["View", "State", "Rows", "Last refresh", "Policy", "Took"],
        views.map((view) => [
          viewLink(view.name),
          state(view.state),
          count(view.lastRefresh?.outcome.rowCount),
          view.lastRefresh && time(view.lastRefresh.startedAt),
          policy(view.lastRefresh),
          duration(view.lastRefresh?.durationMillis ?? 0),
        ]),
        "There are none yet. Create one on the SQL page.",
      ),
    ),
  ];
}

export const overview = () => [
  bar(
    html("h1", {}, "Overview"),
    button("Refresh all", () => refresh([])),
  ),
  live(() => Promise.all([api("api/views"), api("api/quality/alerts").catch(() => null)]), draw),
];
