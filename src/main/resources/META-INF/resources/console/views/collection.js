/** @import { Json, Rule, SyncItem, ViewContext } from "../lib/types.js" */
import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isObject, parseTyped } from "../lib/json.js";
import { go, href } from "../lib/route.js";
import { editCollection } from "../admin/collection-editor.js";
import { confirmChange } from "../ui/dialog.js";
import { deferred, empty, notice } from "../ui/feedback.js";
import { filterBar } from "../ui/filters.js";
import { button, field, input } from "../ui/forms.js";
import { badge, card, dataTable, muted, page } from "../ui/layout.js";
import { paged } from "../ui/paged.js";
import { rowsTable } from "../ui/rows-table.js";
import { tableLink } from "../admin/tracking.js";

const PREVIEW_PAGE_SIZE = 200;

/** @type {Partial<Record<string, string>>} */
const SIGNS = { equals: "=", lt: "<", lte: "≤", gt: ">", gte: "≥" };

/** @param {ViewContext} context */
export async function collection({ params: { name, sub, claims, params }, signal }) {
  if (!name) throw new Error("This link names no collection. Pick one under Collections.");
  const found = await get(`collections/${encodeURIComponent(name)}`, {}, signal);

  async function preview() {
    const others = parseTyped(claims ?? "{}", "Other claims");
    if (!isObject(others)) throw new Error('Other claims must be a JSON object, such as {"team": "north"}.');
    const query = { collection: name, claims: JSON.stringify({ ...others, sub }), params, limit: PREVIEW_PAGE_SIZE };
    return paged((since) => get("sync", { ...query, since }, signal), received);
  }

  return page(
    {
      title: found.name,
      lead: "What this collection grants, and what one user would receive.",
      actions: [button("Edit rules…", () => editCollection(found)), button("Delete…", () => remove(name), "risky")],
    },
    found.tables.map(
      ({ table, problem }) => problem && notice("warn", `Users get nothing of ${table}`, h("p", {}, problem)),
    ),
    found.warnings.map((warning) => notice("warn", "Check this rule", h("p", {}, warning))),
    ruleTable(found.tables),
    card(
      "View as a user",
      filterBar(
        field("User (sub claim)", input("sub", sub, { required: true })),
        field("Other claims", input("claims", claims, { placeholder: '{"team": "north"}' })),
        found.tables.some(({ subset }) => subset) &&
          field("Params", input("params", params, { placeholder: '{"open": [7]}' })),
      ),
      sub
        ? deferred(preview)
        : h("p", { class: "muted" }, "Name a user to see the rows that their first sync returns."),
    ),
  );
}

/** @param {Rule[]} rules */
const ruleTable = (rules) =>
  dataTable(
    "Rules",
    [
      ["Table", tableLink],
      [
        "Rows",
        ({ where, subset }) => [
          h("code", {}, condition(where)),
          subset && h("small", { class: "line" }, `Of those, on request: ${condition(subset)}`),
        ],
      ],
      [
        "Columns",
        ({ columns }) => (columns === "all" ? "All, later ones too" : Object.values(columns ?? {}).join(", ")),
      ],
      ["Writes", ({ write }) => (write?.length ? write.map((op) => badge(op, op)) : muted("None"))],
    ],
    rules,
  );

/**
 * A rule's `where` in words.
 * @param {Json | undefined} where
 * @returns {string}
 */
function condition(where) {
  if (!isObject(where)) return "all rows";
  const clauses = Object.entries(where).flatMap(([name, test]) => {
    if (Array.isArray(test)) return `(${test.map(condition).join(name === "allOf" ? " and " : " or ")})`;
    if (!isObject(test)) return `${name} ${JSON.stringify(test)}`;
    if (name === "not") return `not (${condition(test)})`;
    if (name === "claims") return Object.entries(test).map(([claim, value]) => `claim ${claim} = ${operand(value)}`);
    if (name === "exists") return `${test.table} has a row where ${condition(test.where)}`;
    return Object.entries(test).map(([kind, value]) => `${name} ${comparison(kind, value)}`);
  });
  return clauses.join(" and ");
}

/**
 * @param {string} kind
 * @param {Json} value
 */
function comparison(kind, value) {
  if (kind === "claim" || kind === "param") return `= ${kind} ${value}`;
  if (kind === "in" && isObject(value)) return `in (${value.column} of ${value.table} where ${condition(value.where)})`;
  return `${SIGNS[kind] ?? kind} ${operand(value)}`;
}

/** @param {Json} value */
const operand = (value) =>
  isObject(value) && ("claim" in value || "param" in value)
    ? Object.entries(value).flat().join(" ")
    : JSON.stringify(value);

/**
 * Applies sync items as a client would, and shows the rows that it then holds.
 * @param {SyncItem[]} items
 */
function received(items) {
  const tables = [...Map.groupBy(items, (item) => item.table)].flatMap(([table, steps]) => {
    /** @type {Map<string, SyncItem>} */
    const held = new Map();
    for (const step of steps) {
      if (step.op === "clear") held.clear();
      else if (step.op === "delete") held.delete(JSON.stringify(step.key));
      else held.set(JSON.stringify(step.key), step);
    }
    return held.size ? [h("strong", {}, table), rowsTable(table, [...held.values()])] : [];
  });
  return tables.length
    ? tables
    : empty("This user gets no rows", "No row matches these claims. A missing claim matches nothing.");
}

/** @param {string} name */
function remove(name) {
  const action = () => call("DELETE", `collections/${encodeURIComponent(name)}`).then(() => go(href("collections")));
  confirmChange(
    { title: `Delete ${name}?`, submit: "Delete", tone: "danger", done: "Collection deleted.", action },
    h("p", {}, "Its users can no longer sync or push. Tables and their history stay as they are."),
  );
}
