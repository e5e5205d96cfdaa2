/** @import { Content } from "../lib/dom.js" */
/** @import { Row } from "../lib/types.js" */
import { dataTable } from "./layout.js";
import { absent, brief, rowLink } from "./values.js";

/**
 * Rows side by side, each with a link to its history.
 * @param {string} table
 * @param {{key?: Row | null, row?: Row, unknown?: string[]}[]} items
 */
export function rowsTable(table, items) {
  const names = [...new Set(items.flatMap(({ row = {}, unknown = [] }) => [...Object.keys(row), ...unknown]))];
  /** @type {[string, (item: (typeof items)[number]) => Content][]} */
  const columns = names.map((name) => [
    name,
    ({ row, unknown }) => (unknown?.includes(name) ? absent("unknown") : brief(row?.[name])),
  ]);
  const element = dataTable(
    `Rows of ${table}`,
    [["Row", ({ key }) => key && rowLink({ table }, key, "History")], ...columns],
    items,
  );
  element.classList.add("rows");
  return element;
}
