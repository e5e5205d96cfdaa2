/** @import { Content } from "../lib/dom.js" */
import { ApiError, isBeyondHistory } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { currentRoute, hrefWith, refresh } from "../lib/route.js";
import { icon } from "./icons.js";

const TOAST_MILLIS = 5000;

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} message */
export function toast(message) {
  const element = toasts.appendChild(h("p", {}, message));
  setTimeout(() => element.remove(), TOAST_MILLIS);
}

/**
 * @param {string} title
 * @param {string} advice
 * @param {Content} [action]
 */
export const empty = (title, advice, action) =>
  h("div", { class: "empty" }, icon("search"), h("strong", {}, title), h("p", {}, advice), action);

/**
 * @param {"good" | "warn" | "bad" | "info"} tone
 * @param {string} title
 * @param {...Content} content
 */
export const notice = (tone, title, ...content) =>
  h(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" ? "alert" : undefined },
    icon(tone === "good" ? "shield" : "alert"),
    h("div", {}, h("strong", {}, title), ...content),
  );

/**
 * @param {unknown} error
 * @param {Content} [action]
 */
export function failure(error, action) {
  const title = error instanceof ApiError ? error.problem.title : "That did not work";
  return notice("bad", title, h("p", {}, error instanceof Error ? error.message : String(error)), action);
}

/**
 * A read that failed, with the likeliest way forward.
 * @param {unknown} error
 */
export function failedRead(error) {
  const { from, at } = currentRoute().params;
  const beyondHistory = isBeyondHistory(error) && (from || at);
  return failure(
    error,
    beyondHistory
      ? h("a", { class: "button", href: hrefWith({ from: "", at: "" }) }, at ? "Show the present" : "Show what is kept")
      : h("button", { type: "button", onclick: refresh }, "Try again"),
  );
}

/**
 * A part of a page that loads, and fails, on its own.
 * @param {() => Promise<Content>} load
 */
export function deferred(load) {
  const element = h("div", { class: "stack", "aria-busy": "true" }, h("div", { class: "skeleton" }));
  void load()
    .catch(failedRead)
    .then((content) => fill(element, content).removeAttribute("aria-busy"));
  return element;
}
