/** @import { Entry, ViewContext } from "../lib/types.js" */
import { get, tablesWithHistory } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { actorName, changeList, transactionLink } from "../ui/changes.js";
import { empty } from "../ui/feedback.js";
import { filterBar, periodFields, tableField } from "../ui/filters.js";
import { linkButton, page } from "../ui/layout.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";

/** @param {ViewContext} context */
export async function netChanges({ params, signal }) {
  const { table, from, to } = params;
  const tables = await tablesWithHistory(signal);
  return page(
    {
      title: "Net changes",
      lead: "How each row differs between the start and the end of a range, without the steps between.",
      actions: linkButton("Export", href("export", { source: "net-changes", table, from, to })),
    },
    filterBar(tableField(tables, table, "All tables"), periodFields(params)),
    paged(
      (cursor) =>
        get("net-changes", { table, cursor, partial: true, limit: PAGE_SIZE, ...(cursor ? {} : { from, to }) }, signal),
      (all) =>
        all.length
          ? [...Map.groupBy(all, (change) => change.table)].map(([name, changes]) => [
              h("h2", {}, name),
              changeList(changes, { note: lastAuthor }),
            ])
          : empty("No net changes", "Every row ended this range as it began. The timeline shows the steps, if any."),
    ),
  );
}

/** @param {Entry} change */
const lastAuthor = (change) => h("small", {}, "last by ", actorName(change), " in", transactionLink(change.version));
