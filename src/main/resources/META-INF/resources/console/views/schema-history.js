/** @import { ViewContext } from "../lib/types.js" */
import { get, tablesWithHistory } from "../lib/api.js";
import { href } from "../lib/route.js";
import { entryFeed } from "../ui/changes.js";
import { empty } from "../ui/feedback.js";
import { filterBar, periodFields, tableField } from "../ui/filters.js";
import { linkButton, page } from "../ui/layout.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";

/** @param {ViewContext} context */
export async function schemaHistory({ params, signal }) {
  const { table, from, to } = params;
  const tables = await tablesWithHistory(signal);
  const feed = entryFeed({ open: true });
  return page(
    {
      title: "Schema history",
      lead: "How tracked tables were altered, and by which statement. This history never expires.",
      actions: linkButton("Export", href("export", { source: "ddl", table, from, to })),
    },
    filterBar(tableField(tables, table, "All tables"), periodFields(params)),
    paged(
      (cursor) => get("ddl", { table, from, to, cursor, order: "desc", limit: PAGE_SIZE }, signal),
      (all, added) =>
        all.length
          ? feed.addOlder(added.map((entry) => ({ ...entry, op: "ddl" })))
          : empty("No schema changes", "No tracked table was altered in this range."),
    ),
  );
}
