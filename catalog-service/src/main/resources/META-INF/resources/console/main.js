/** Signs in, and shows the page that the address names. */
import { api, token } from "./api.js";
import { bar, field, form, hint, html, reported, section } from "./dom.js";
import { lineage } from "./pages/lineage.js";
import { overview } from "./pages/overview.js";
import { quality } from "./pages/quality.js";
import { run, runs } from "./pages/runs.js";
import { schedules } from "./pages/schedules.js";
import { sql } from "./pages/sql.js";
import { view } from "./pages/view.js";

/** @type {Record<string, (argument: string) => HTMLElement[]>} */
const PAGES = { overview, lineage, view, runs, run, schedules, quality, sql };

function signIn() {
  const input = html("input", { type: "password", name: "token", size: 50, required: true });
  const submit = async () => {
    token.set(input.value.trim());
    await api("api/schedules");
    await show();
  };
  return [
    section(
      "Sign in",
      hint("Open the link that mlv serve printed, or paste the file “token” from the server's home folder."),
      form(submit, bar(field("Token", input), html("button", { type: "submit" }, "Sign in"))),
    ),
  ];
}

async function show() {
  const [, name = "overview", argument = ""] = location.hash.split("/");
  if (name === "sign-in") {
    history.replaceState(null, "", "#/overview");
    await reported(async () => token.set((await api("api/sign-in", "POST", { code: argument })).token));
    return show();
  }
  for (const link of document.querySelectorAll("nav a")) {
    if (link.getAttribute("href") === `#/${name}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  document
    .querySelector("main")
    ?.replaceChildren(...(token.has() ? (PAGES[name] ?? overview)(decodeURIComponent(argument)) : signIn()));
}

document.getElementById("sign-out")?.addEventListener("click", () => {
  token.clear();
  show();
});
addEventListener("hashchange", () => reported(show));
show();
