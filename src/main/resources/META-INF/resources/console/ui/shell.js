/** @import { Session } from "../lib/session.js" */
import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { endSession } from "../lib/session.js";
import { endAtService } from "../lib/sign-on.js";
import { mayOpen, ROUTES } from "../routes.js";
import { toast } from "./feedback.js";
import { icon } from "./icons.js";

const THEME = "tidemark.theme";

export const brand = () =>
  h("span", { class: "brand" }, h("img", { src: "console/logo.svg", alt: "", width: 28, height: 28 }), "Tidemark");

export function applyTheme() {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  if ((localStorage.getItem(THEME) ?? system) === system) {
    localStorage.setItem(THEME, system === "dark" ? "light" : "dark");
  } else {
    localStorage.removeItem(THEME);
  }
  applyTheme();
}

/** @param {Session} session */
async function signOut({ key }) {
  try {
    if (!key) await endAtService();
    endSession();
  } catch {
    toast("You are still signed in, because the service did not answer. Try again.");
  }
}

/**
 * The frame around every view, with links to those that this key may open.
 * @param {Session} session
 */
export function shell(session) {
  const main = h("main", {});
  const menu = h("button", { type: "button", class: "quiet menu", "aria-label": "Menu" }, icon("menu"));
  menu.addEventListener("click", () => (menu.ariaExpanded = String(menu.ariaExpanded !== "true")));

  const listed = Object.entries(ROUTES).flatMap(([view, route]) =>
    route.menu && mayOpen(route, session) ? { view, ...route.menu } : [],
  );
  const navigation = h(
    "nav",
    { "aria-label": "Views" },
    [...Map.groupBy(listed, (item) => item.group)].map(([group, items]) => [
      h("p", {}, group),
      ...items.map((item) => h("a", { href: href(item.view) }, icon(item.icon), item.label)),
    ]),
  );

  /** @type {(label: string, name: "theme" | "leave", action: () => void) => HTMLElement} */
  const tool = (label, name, onclick) =>
    h("button", { type: "button", class: "quiet", "aria-label": label, title: label, onclick }, icon(name));
  const account = h(
    "div",
    { class: "account" },
    h("span", {}, h("bdi", {}, session.name), h("small", {}, session.key ? `${session.role} key` : session.role)),
    tool("Switch theme", "theme", switchTheme),
    tool("Sign out", "leave", () => signOut(session)),
  );
  const skip = () => main.querySelector("h1")?.focus();

  return {
    main,
    element: h(
      "div",
      { class: "shell" },
      h(
        "header",
        { class: "sidebar" },
        h("button", { type: "button", class: "skip", onclick: skip }, "Skip to content"),
        h("div", { class: "masthead" }, brand(), menu),
        navigation,
        account,
      ),
      main,
    ),
    /** @param {string} view */
    markCurrent(view) {
      menu.ariaExpanded = "false";
      for (const link of navigation.querySelectorAll("a")) link.ariaCurrent = link.hash === href(view) ? "page" : null;
    },
  };
}
