/** @import { Content } from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";

/**
 * @param {{title: string, lead: Content, actions?: Content}} head
 * @param {...Content} content
 */
export const page = ({ title, lead, actions }, ...content) =>
  h(
    "div",
    { class: "page stack" },
    h(
      "header",
      { class: "page-head" },
      h("div", {}, h("h1", { tabindex: -1 }, title), h("p", { class: "muted" }, lead)),
      h("div", { class: "cluster" }, actions),
    ),
    ...content,
  );

/**
 * @param {string} title
 * @param {...Content} content
 */
export const card = (title, ...content) =>
  h("section", { class: "card stack", "aria-label": title }, h("h2", {}, title), ...content);

/**
 * @param {string} label
 * @param {string} tone a class name
 */
export const badge = (label, tone) => h("span", { class: `badge ${tone}` }, label);

/** @param {Content} content */
export const muted = (content) => h("span", { class: "muted" }, content);

/** @param {string} iso */
export const time = (iso) => h("time", { datetime: iso, title: iso }, moment(iso));

/**
 * @param {string} label
 * @param {string} target
 */
export const linkButton = (label, target) => h("a", { class: "button", href: target }, label);

/**
 * Names and their values. Those with no value are left out.
 * @param {[string, Content][]} pairs
 */
export const facts = (pairs) =>
  h(
    "dl",
    { class: "facts" },
    pairs.filter(([, value]) => value).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

/**
 * A table whose rows become labelled cards on a narrow screen.
 * @template Item
 * @param {string} label
 * @param {[heading: string, cell: (item: Item) => Content][]} columns
 * @param {Item[]} items
 */
export function dataTable(label, columns, items) {
  const headings = columns.map(([heading]) => h("th", { scope: "col" }, heading));
  const row = (/** @type {Item} */ item) =>
    h(
      "tr",
      {},
      columns.map(([heading, cell]) => h("td", { "data-label": heading }, h("div", {}, cell(item)))),
    );
  return h(
    "div",
    { class: "table-frame", role: "group", "aria-label": label, tabindex: 0 },
    h("table", { class: "data" }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, items.map(row))),
  );
}
