/** How the API's values are shown. */
import { html } from "./dom.js";

/** Without the default workspace and lakehouse. @type {(name: string) => string} */
export const short = (name) => name.replace(/^default\.(main[./])?/, "");

/** @type {(name: string) => string} */
export const viewPage = (name) => `#/view/${encodeURIComponent(name)}`;

/** @type {(name: string) => HTMLElement} */
export const viewLink = (name) => html("a", { href: viewPage(name) }, short(name));

/** @type {(name: string) => HTMLElement} */
export const state = (name) => html("span", { class: `state ${name}` }, name.replace("InProgress", "In progress"));

/** @type {(instant: string) => string} */
export const time = (instant) => new Date(instant).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

/** @type {(millis: number) => string} */
export const duration = (millis) =>
  millis < 1000
    ? `${Math.round(millis)}\u00a0ms`
    : millis < 120_000
      ? `${(millis / 1000).toFixed(1)}\u00a0s`
      : `${Math.round(millis / 60_000)}\u00a0min`;

/** @type {(value?: number) => string} */
export const count = (value = 0) => value.toLocaleString();

/** @type {(step: any) => string} */
export const policy = (step) => step?.outcome?.policy.replace("NoRefresh", "Skip").replace("Refresh", "") ?? "";

/** @type {(failure: any) => HTMLElement} */
export const problem = (failure) => html("span", { class: "error" }, failure && `${failure.code}: ${failure.message}`);

/** Why a refresh went as it did. @type {(step: any) => HTMLElement | string} */
export const why = (step) =>
  step.failure ? problem(step.failure) : `${step.outcome?.reason ?? ""} ${step.outcome?.message ?? ""}`;

/** @type {(figures: [string, number][]) => HTMLElement} */
export const figures = (all) =>
  html(
    "div",
    { class: "grid" },
    all.map(([label, value]) =>
      html("section", {}, html("div", { class: "figure" }, count(value)), html("div", { class: "muted" }, label)),
    ),
  );

/** @type {(step: any) => string} */
export const rows = (step) => `${count(step?.outcome.rowCount)} ${step?.outcome.rowCount === 1 ? "row" : "rows"}`;
