import { api } from "../api.js";
import { bar, button, field, form, html, live, section, select, table } from "../dom.js";
import { time } from "../format.js";

/** The fields that each type of schedule has. @type {Record<string, string[]>} */
const FIELDS = {
  Daily: ["times"],
  Interval: ["interval"],
  Weekly: ["times", "weekdays"],
  Monthly: ["times", "dayOfMonth"],
  Expression: ["expression"],
};

/** @type {(text: string) => string[]} */
const list = (text) =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

/** @type {(when: any) => string} */
const describe = (when) =>
  when.interval
    ? `Every ${when.interval} min`
    : `${when.expression ?? `${when.weekdays?.join(", ") ?? when.type} at ${when.times.join(", ")}`} (${when.localTimeZoneId ?? "UTC"})`;

/** Creates a schedule, or edits one that has an id. @type {(schedule: any, done: () => unknown) => HTMLElement} */
function editor(schedule, done) {
  const old = schedule.configuration ?? {};
  /** @type {(label: string, name: string, value?: unknown, placeholder?: string) => HTMLElement} */
  const input = (label, name, value = "", placeholder = "") =>
    field(
      label,
      html("input", {
        name,
        value,
        placeholder,
        required: name === "name",
        disabled: name === "lakehouse" && Boolean(schedule.id),
      }),
    );
  const [type, mode] = [select("type", Object.keys(FIELDS)), select("mode", ["optimal", "full"])];
  type.value = old.interval ? "Interval" : (old.type ?? "Daily");
  mode.value = schedule.mode?.toLowerCase() ?? "optimal";
  const save = async () => {
    const given = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(fields)));
    /** @type {Record<string, unknown>} */
    const values = {
      times: list(given.times),
      weekdays: list(given.weekdays),
      interval: Number(given.interval),
      expression: given.expression,
    };
    const occurrence = given.dayOfMonth
      ? { occurrenceType: "DayOfMonth", dayOfMonth: Number(given.dayOfMonth) }
      : old.occurrence;
    const configuration = {
      type: given.type,
      localTimeZoneId: given.zone,
      startDateTime: old.startDateTime,
      endDateTime: old.endDateTime,
      ...Object.fromEntries(FIELDS[given.type].map((name) => [name, values[name]])),
      ...(given.type === "Monthly" && { occurrence, recurrence: old.recurrence }),
    };
    await api(`api/schedules/${schedule.id ?? ""}`, schedule.id ? "PATCH" : "POST", {
      name: given.name,
      lakehouse: given.lakehouse,
      views: list(given.views),
      mode: given.mode,
      configuration,
    });
    await done();
  };
  const fields = form(
    save,
    bar(
      input("Name", "name", schedule.name),
      input("Lakehouse", "lakehouse", schedule.lakehouse ?? "main"),
      input("Views", "views", schedule.views?.join(", "), "All"),
      field("Mode", mode),
    ),
    bar(
      field("Repeats", type),
      input("At", "times", old.times?.join(", ") ?? "06:00"),
      input("On", "weekdays", old.weekdays?.join(", ") ?? "Monday"),
      input("On day", "dayOfMonth", old.occurrence?.dayOfMonth, "1 to 31"),
      input("Every (minutes)", "interval", old.interval ?? 60),
      input("Cron", "expression", old.expression ?? "0 6 * * *"),
      input("Time zone", "zone", old.localTimeZoneId ?? Intl.DateTimeFormat().resolvedOptions().timeZone),
      html("button", { type: "submit" }, "Save"),
      schedule.id && button("Cancel", done),
    ),
  );
  const showFields = () => {
    for (const name of Object.values(FIELDS).flat())
      fields[name].parentElement.hidden = !FIELDS[type.value].includes(name);
  };
  type.addEventListener("change", showFields);
  showFields();
  return section(schedule.id ? `Edit ${schedule.name}` : "New schedule", fields);
}

export function schedules() {
  const editing = html("div");
  /** @type {(schedule: object) => void} */
  const edit = (schedule) =>
    editing.replaceChildren(
      editor(schedule, () => {
        edit({});
        return all.reload();
      }),
    );
  /** @type {(schedule: any) => HTMLElement} */
  const actions = (schedule) => {
    const path = `api/schedules/${schedule.id}`;
    return bar(
      button("Run now", async () => {
        location.hash = `#/run/${(await api(`${path}/run`, "POST")).runId}`;
      }),
      button(schedule.enabled ? "Pause" : "Resume", () =>
        api(path, "PATCH", { enabled: !schedule.enabled }).then(all.reload),
      ),
      button("Edit", () => edit(schedule)),
      button("Delete", () => confirm(`Delete ${schedule.name}?`) && api(path, "DELETE").then(all.reload)),
    );
  };
  const all = live(
    () => api("api/schedules"),
    (/** @type {any[]} */ found) =>
      table(
        ["Name", "Lakehouse", "Views", "When", "Next", ""],
        found.map((schedule) => [
          schedule.name,
          schedule.lakehouse,
          schedule.views?.join(", ") || "All",
          describe(schedule.configuration),
          schedule.enabled ? schedule.nextTimes.map(time).join("\n") || "Ended" : "Paused",
          actions(schedule),
        ]),
        "There are none, so views refresh as soon as their sources change. Add one below to refresh them at set times instead.",
      ),
  );
  edit({});
  return [bar(html("h1", {}, "Schedules")), html("section", {}, all), editing];
}
