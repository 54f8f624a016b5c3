import { api, refresh } from "../api.js";
import { bar, button, html, live, resultTable, section, table } from "../dom.js";
import { count, duration, policy, problem, rows, short, state, time, why } from "../format.js";

const SAMPLE = 20;

/** The name of one of a view's hidden tables. @type {(name: string, suffix: string) => string} */
const hidden = (name, suffix) =>
  name.endsWith("`") ? `${name.slice(0, -1)}$${suffix}\`` : name.replace(/\w+$/, (last) => `\`${last}$${suffix}\``);

/** @type {(title: string, sql: string, empty?: string) => HTMLElement} */
const query = (title, sql, empty) =>
  section(
    title,
    live(
      () => api("api/sql", "POST", { sql }),
      (reply) => resultTable(reply.results[0], empty),
      0,
    ),
  );

/** @type {(name: string) => HTMLElement[]} */
export function view(name) {
  const path = encodeURIComponent(name);
  const status = () => api(`api/views/${path}`);
  /** @type {(runs: any[]) => HTMLElement} */
  const history = (runs) =>
    table(
      ["Started", "Status", "Policy", "Added", "Removed", "Dropped", "Took", "Why"],
      runs.flatMap((run) =>
        run.views
          .filter((/** @type {any} */ step) => step.view === name)
          .map((/** @type {any} */ step) => [
            html("a", { href: `#/run/${run.runId}` }, time(step.startedAt)),
            state(step.status),
            policy(step),
            count(step.outcome?.counts.rowsAdded),
            count(step.outcome?.counts.rowsRemoved),
            count(step.outcome?.counts.rowsDropped),
            duration(step.durationMillis),
            why(step),
          ]),
      ),
      "No run is recorded. Choose Refresh to start one.",
    );
  return [
    bar(
      html("h1", {}, short(name)),
      button("Lineage", () => {
        location.hash = `#/lineage/${path}`;
      }),
      button("Refresh", () => refresh([name])),
      button("Rebuild", () => refresh([name], "full")),
    ),
    live(status, (now) =>
      html(
        "p",
        {},
        state(now.state),
        ` · ${rows(now.lastRefresh)}`,
        now.staleCause && ` · ${now.staleCause}`,
        problem(now.failure),
      ),
    ),
    live(
      async () => {
        const { definition, columns, sources, lastRefresh } = await status();
        return { definition, columns, sources, version: lastRefresh?.outcome.view.version };
      },
      (now) => [
        html(
          "div",
          { class: "grid wide" },
          section("Definition", html("pre", {}, now.definition)),
          section(
            "Columns",
            table(
              ["Name", "Type"],
              now.columns.map((/** @type {any} */ column) => [column.name, column.type]),
              "",
            ),
          ),
        ),
        query("How it is maintained", `EXPLAIN MATERIALIZED LAKE VIEW ${name}`),
        query("Sample", `SELECT * FROM ${name} LIMIT ${SAMPLE}`),
        query("Quarantine", `SELECT * FROM ${hidden(name, "quarantine")} LIMIT ${SAMPLE}`, "No row is being dropped."),
        now.sources.length === 0 &&
          query(
            "Newest files",
            `SELECT * FROM ${hidden(name, "files")} ORDER BY modified DESC LIMIT ${SAMPLE}`,
            "It has loaded no files.",
          ),
      ],
      5000,
    ),
    section(
      "History",
      live(() => api(`api/runs?limit=${SAMPLE}&view=${path}`), history),
    ),
  ];
}
