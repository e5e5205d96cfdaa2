/** @import { Json, Rule, SyncItem, ViewContext } from "../lib/types.js" */
import { call, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { isObject, parseTyped } from "../lib/json.js";
import { go, href } from "../lib/route.js";
import { editCollection } from "../ui/collection-editor.js";
import { confirmChange } from "../ui/dialog.js";
import { deferred, empty, notice } from "../ui/feedback.js";
import { filterBar } from "../ui/filters.js";
import { button, field, input } from "../ui/forms.js";
import { badge, card, dataTable, muted, page } from "../ui/layout.js";
import { paged } from "../ui/paged.js";
import { rowsTable } from "../ui/rows-table.js";
import { tableLink } from "../ui/tracking.js";

const PREVIEW_PAGE_SIZE = 200;

/** @param {ViewContext} context */
export async function collection({ params: { name, sub, claims }, signal }) {
  if (!name) throw new Error("This link names no collection. Pick one under Collections.");
  const found = await get(`collections/${encodeURIComponent(name)}`, {}, signal);

  async function preview() {
    const others = parseTyped(claims ?? "{}", "Other claims");
    if (!isObject(others)) throw new Error('Other claims must be a JSON object, such as {"team": "north"}.');
    const query = { collection: name, claims: JSON.stringify({ ...others, sub }), limit: PREVIEW_PAGE_SIZE };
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
      ["Rows", ({ where }) => h("code", {}, condition(where))],
      ["Columns", ({ columns }) => columns?.join(", ") ?? "All"],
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
  const tests = Object.entries(where).map(([column, test]) => {
    if (Array.isArray(test)) return `(${test.map(condition).join(" or ")})`;
    if (isObject(test) && "claim" in test) return `${column} = claim ${test.claim}`;
    if (isObject(test) && "equals" in test) return `${column} = ${JSON.stringify(test.equals)}`;
    if (isObject(test) && isObject(test.in)) {
      return `${column} in (${test.in.column} of ${test.in.table} where ${condition(test.in.where)})`;
    }
    return `${column} ${JSON.stringify(test)}`;
  });
  return tests.join(" and ");
}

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
