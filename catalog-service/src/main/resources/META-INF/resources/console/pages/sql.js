import { send } from "../api.js";
import { bar, form, hint, html, resultTable } from "../dom.js";

const MAX_SHOWN = 500;

/** They outlive the page, so that a visit elsewhere loses neither. */
let draft = "";
/** @type {object | undefined} */
let session;

/** Puts the cursor where an error's message points. @type {(editor: HTMLTextAreaElement, message: string) => void} */
function showPosition(editor, message) {
  const ours = message.match(/Line (\d+), column (\d+)/);
  const sparks = message.match(/line (\d+),? pos (\d+)/);
  const start = Number(
    message.match(/^Statement \d+, at line (\d+)/)?.[1] ??
      editor.value.split("\n").findIndex((line) => /^\s*(?!--)\S/.test(line)) + 1,
  );
  const [line, column] = ours
    ? [Number(ours[1]), Number(ours[2]) - 1]
    : [start + Number(sparks?.[1] ?? 1) - 1, Number(sparks?.[2] ?? 0)];
  const offset = editor.value
    .split("\n")
    .slice(0, line - 1)
    .reduce((sum, text) => sum + text.length + 1, column);
  editor.focus();
  editor.setSelectionRange(offset, offset + (editor.value.slice(offset).match(/^\w+/)?.[0].length ?? 1));
}

/** @type {(result: any) => HTMLElement} */
const show = (result) =>
  html(
    "section",
    {},
    resultTable({ ...result, rows: result.rows.slice(0, MAX_SHOWN) }),
    result.rows.length > MAX_SHOWN && hint(`Only the first ${MAX_SHOWN} rows are shown.`),
  );

export function sql() {
  const editor = html(
    "textarea",
    {
      rows: 11,
      spellcheck: "false",
      "aria-label": "Statements",
      placeholder:
        "CREATE MATERIALIZED LAKE VIEW totals AS\nSELECT region, sum(amount) AS total FROM orders GROUP BY region",
    },
    draft,
  );
  const start = html("button", { type: "submit" }, "Run");
  const output = html("div", { "aria-live": "polite" });
  const run = async () => {
    start.disabled = true;
    output.replaceChildren(hint("Running…"));
    const { json } = await send("api/sql", "POST", { sql: editor.value, session }).finally(() => {
      start.disabled = false;
      output.replaceChildren();
    });
    session = json.session ?? session;
    if (json.code) {
      output.append(html("section", { class: "error" }, html("pre", {}, `${json.code}: ${json.message}`)));
      showPosition(editor, json.message);
    }
    const results = json.results ?? [];
    output.append(
      hint(`Statements that ran: ${results.length}`),
      ...results.filter((/** @type {any} */ result) => result.columns.length > 0).map(show),
    );
  };
  editor.addEventListener("input", () => {
    draft = editor.value;
  });
  editor.addEventListener(
    "keydown",
    (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && start.click(),
  );
  return [
    bar(html("h1", {}, "SQL")),
    form(run, editor, bar(start, html("span", { class: "muted" }, "or Ctrl+Enter"))),
    output,
  ];
}
