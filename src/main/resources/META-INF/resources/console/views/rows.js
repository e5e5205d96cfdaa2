/** @import { TableInfo, ViewContext } from "../lib/types.js" */
import { get, tablesWithHistory } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { go, href, hrefWith } from "../lib/route.js";
import { conditionBar } from "../ui/conditions.js";
import { empty } from "../ui/feedback.js";
import { filterBar, tableField, timeField } from "../ui/filters.js";
import { field, input } from "../ui/forms.js";
import { card, linkButton, page } from "../ui/layout.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";
import { rowsTable } from "../ui/rows-table.js";
import { nothingTracked } from "../admin/tracking.js";

/** @param {ViewContext} context */
export async function rows({ params, signal }) {
  const head = { title: "Rows", lead: "Look up one row's history, or read a table as it stood at any moment." };
  const tables = await tablesWithHistory(signal);
  const { table = tables[0]?.table, at, where } = params;
  if (!table) return page(head, nothingTracked());
  const info = await get(`tables/${encodeURIComponent(table)}`, {}, signal);

  return page(
    { ...head, actions: linkButton("Export", href("export", { source: "rows", table, at, where })) },
    filterBar(tableField(tables, info.table), timeField("As of", "at", at)),
    info.key && card("Find a row", lookup(info, info.key)),
    h(
      "div",
      { class: "cluster" },
      h("h2", {}, at ? `Rows as of ${moment(at)}` : "Rows now"),
      at && h("a", { href: hrefWith({ at: "" }) }, "Back to now"),
    ),
    conditionBar([info], { where }),
    paged(
      (cursor) => get("rows", { table, at, where, cursor, limit: PAGE_SIZE }, signal),
      (all) =>
        all.length
          ? rowsTable(info.table, all)
          : where
            ? empty("No rows match", "Remove a condition.")
            : empty("No rows", at ? "The table was empty at that moment." : "The table is empty."),
    ),
  );
}

/**
 * @param {TableInfo} info
 * @param {string[]} keyColumns
 */
function lookup({ table, columns }, keyColumns) {
  const inputs = keyColumns.map((name) => {
    const type = columns.find((column) => column.name === name)?.type;
    return { name, control: input(`key.${name}`, "", { required: true, placeholder: type }) };
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const key = Object.fromEntries(inputs.map(({ name, control }) => [name, control.value]));
    go(href("row", { table, key: JSON.stringify(key) }));
  };
  return h(
    "form",
    { class: "filters", onsubmit },
    inputs.map(({ name, control }) => field(name, control)),
    h("button", { class: "primary" }, "Show history"),
  );
}
