/** Builds elements. Every string becomes a text node, so nothing that a user wrote is ever parsed as HTML. */

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {(tag: string, attributes?: Record<string, any>, ...children: (Child | Child[])[]) => any} Builder */

/** @type {(create: (tag: string) => Element) => Builder} */
const builder =
  (create) =>
  (tag, attributes = {}, ...children) => {
    const element = create(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (value !== undefined && value !== false) element.setAttribute(name, value);
    }
    element.append(
      ...children
        .flat()
        .filter((child) => child || child === 0)
        .map((child) => (child instanceof Node ? child : String(child))),
    );
    return element;
  };

export const html = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** @type {(title: string, ...content: (Child | Child[])[]) => HTMLElement} */
export const section = (title, ...content) =>
  html("section", { "aria-label": title }, html("h2", {}, title), ...content);

/** @type {(...items: (Child | Child[])[]) => HTMLElement} */
export const bar = (...items) => html("div", { class: "bar" }, ...items);

/** @type {(text: string) => HTMLElement} */
export const hint = (text) => html("p", { class: "muted" }, text);

/** @type {(columns: string[], rows: Child[][], empty: string) => HTMLElement} */
export const table = (columns, rows, empty) =>
  rows.length === 0
    ? hint(empty)
    : html(
        "table",
        {},
        html(
          "thead",
          {},
          html(
            "tr",
            {},
            columns.map((name) => html("th", {}, name)),
          ),
        ),
        html(
          "tbody",
          {},
          rows.map((row) =>
            html(
              "tr",
              {},
              row.map((cell) => html("td", {}, cell)),
            ),
          ),
        ),
      );

/** @type {(result: any, empty?: string) => HTMLElement} */
export const resultTable = (result, empty = "No rows.") =>
  table(
    result.columns.map((/** @type {any} */ column) => column.name),
    result.rows.map((/** @type {unknown[]} */ row) =>
      row.map((cell) => (cell === null ? html("span", { class: "muted" }, "NULL") : String(cell))),
    ),
    empty,
  );

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => html("label", {}, label, control);

/** An empty choice means any. @type {(name: string, choices: string[]) => HTMLSelectElement} */
export const select = (name, choices) =>
  html(
    "select",
    { name },
    choices.map((value) => html("option", { value }, value || "Any")),
  );

/** @type {(label: string, action: () => unknown) => HTMLButtonElement} */
export const button = (label, action) => html("button", { type: "button", onclick: () => reported(action) }, label);

/** @type {(action: () => unknown, ...content: (Child | Child[])[]) => HTMLFormElement} */
export const form = (action, ...content) =>
  html(
    "form",
    {
      onsubmit: (/** @type {Event} */ event) => {
        event.preventDefault();
        reported(action);
      },
    },
    ...content,
  );

/** Shows an action's failure at the top of the page. @type {(action: () => unknown) => Promise<void>} */
export async function reported(action) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
  notice.hidden = true;
  try {
    await action();
  } catch (error) {
    notice.textContent = /** @type {Error} */ (error).message;
    notice.hidden = false;
  }
}

/**
 * A part of the page that follows the server for as long as it is shown. It is redrawn only when its data changes.
 * @type {(load: () => Promise<any>, draw: (data: any) => Child | Child[], millis?: number) => HTMLElement & {reload: () => Promise<void>}}
 */
export function live(load, draw, millis = 1500) {
  const part = html("div", {}, hint("Loading…"));
  let shown = "";
  part.reload = async () => {
    try {
      const data = await load();
      if (JSON.stringify(data) === shown) return;
      shown = JSON.stringify(data);
      const focusable = () => [...part.querySelectorAll("a, button")];
      const focused = focusable().indexOf(document.activeElement);
      part.replaceChildren(...html("div", {}, draw(data)).childNodes);
      focusable()[focused]?.focus({ preventScroll: true });
    } catch (error) {
      shown = "";
      part.replaceChildren(html("p", { class: "error" }, /** @type {Error} */ (error).message));
    }
  };
  const follow = () => part.reload().then(() => millis > 0 && setTimeout(() => part.isConnected && follow(), millis));
  follow();
  return part;
}
