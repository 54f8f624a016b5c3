import { api } from "../api.js";
import { barChart } from "../charts.js";
import { bar, button, field, html, live, section, select, table } from "../dom.js";
import { duration, policy, problem, short, state, time, viewLink, why } from "../format.js";

const PAGE = 200;

/** @type {(run: any) => number} */
const took = (run) => (run.endedAt ? Date.parse(run.endedAt) : Date.now()) - Date.parse(run.startedAt);

/** @type {(run: any) => HTMLElement | false} */
const cancel = (run) => !run.endedAt && button("Cancel", () => api(`api/runs/${run.runId}/cancel`, "POST"));

/** @type {(all: any[]) => HTMLElement} */
function trends(all) {
  const hours = all.length ? (Date.parse(all[0].startedAt) - Date.parse(all.at(-1).startedAt)) / 3_600_000 : 0;
  const period = (/** @type {any} */ run) =>
    new Date(run.startedAt).toLocaleString(
      [],
      hours > 48 ? { dateStyle: "short" } : hours > 1 ? { weekday: "short", hour: "numeric" } : { timeStyle: "short" },
    );
  const oldestFirst = all.toReversed();
  const steps = oldestFirst.flatMap((run) =>
    run.views.map((/** @type {any} */ step) => ({ ...step, period: period(run) })),
  );
  return html(
    "div",
    { class: "grid" },
    barChart(
      "Runs by status",
      oldestFirst.map((run) => [period(run), run.status, 1]),
    ),
    barChart(
      "Refreshes by policy",
      steps.filter(policy).map((step) => [step.period, policy(step), 1]),
    ),
    barChart(
      "Seconds refreshing",
      steps.filter(policy).map((step) => [step.period, policy(step), step.durationMillis / 1000]),
    ),
    barChart(
      "Errors",
      steps.filter((step) => step.status === "Failed").map((step) => [step.period, step.failure.code, 1]),
    ),
  );
}

export function runs() {
  const filters = [
    select("status", ["", "InProgress", "Completed", "Failed", "Skipped", "Cancelled"]),
    select("trigger", ["", "Change", "Request", "Schedule", "Definition"]),
    html("input", { name: "view", placeholder: "schema.view" }),
  ];
  let offset = 0;
  const turn = (/** @type {number} */ to) => () => {
    offset = to;
    return list.reload();
  };
  const list = live(
    () =>
      api(
        `api/runs?limit=${PAGE}&offset=${offset}&${new URLSearchParams(filters.map((filter) => [filter.name, filter.value]))}`,
      ),
    (/** @type {any[]} */ all) => [
      trends(all),
      section(
        "Runs",
        table(
          ["Started", "Status", "Trigger", "Views", "Took", ""],
          all.map((run) => [
            html("a", { href: `#/run/${run.runId}` }, time(run.startedAt)),
            state(run.status),
            run.trigger,
            run.views
              .slice(0, 3)
              .map((/** @type {any} */ step) => short(step.view))
              .join(", ") + (run.views.length > 3 ? ` and ${run.views.length - 3} more` : ""),
            run.endedAt && duration(took(run)),
            cancel(run) || run.failure?.code,
          ]),
          "No run matches. Loosen the filters, or refresh a view.",
        ),
      ),
      bar(
        offset > 0 && button("Newer", turn(offset - PAGE)),
        all.length === PAGE && button("Older", turn(offset + PAGE)),
      ),
    ],
    3000,
  );
  for (const filter of filters) filter.addEventListener("change", turn(0));
  return [
    bar(html("h1", {}, "Runs"), field("Status", filters[0]), field("Trigger", filters[1]), field("View", filters[2])),
    list,
  ];
}

/** @type {(run: any, step: any) => HTMLElement} */
function timeline(whole, step) {
  const span = html("div", { class: `span ${step.status}` });
  const share = (/** @type {number} */ millis) =>
    `${Math.min(99, Math.max(0, (100 * millis) / Math.max(1, took(whole))))}%`;
  span.style.marginLeft = share(Date.parse(step.startedAt) - Date.parse(whole.startedAt));
  span.style.width = share(step.durationMillis);
  return html("div", { class: "track" }, span);
}

/** @type {(id: string) => HTMLElement[]} */
export const run = (id) => [
  live(
    () => api(`api/runs/${encodeURIComponent(id)}`),
    (now) => [
      bar(html("h1", {}, `Run of ${time(now.startedAt)}`), cancel(now)),
      html(
        "p",
        {},
        state(now.status),
        ` · ${now.trigger} · ${duration(took(now))} `,
        now.views.length === 0 && problem(now.failure),
      ),
      section(
        "Views",
        table(
          ["View", "Status", "Timeline", "Took", "Policy", "Why"],
          now.views.map((/** @type {any} */ step) => [
            viewLink(step.view),
            state(step.status),
            timeline(now, step),
            duration(step.durationMillis),
            policy(step),
            why(step),
          ]),
          "No view has finished.",
        ),
      ),
    ],
  ),
];
