/** @import { Transaction, ViewContext } from "../lib/types.js" */
import { get, tablesWithHistory } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { actorName, opCounts, transactionLink } from "../ui/changes.js";
import { conditionBar } from "../ui/conditions.js";
import { deferred, empty } from "../ui/feedback.js";
import { actorField, filterBar, periodFields, searchField, tableField } from "../ui/filters.js";
import { dataTable, page, time } from "../ui/layout.js";
import { nearActors } from "../ui/near-match.js";
import { PAGE_SIZE, paged } from "../ui/paged.js";
import { contextChips } from "../ui/values.js";

/** @param {ViewContext} context */
export async function transactions({ params, signal }) {
  const { table, search, where, actor, from, to } = params;
  const tables = await tablesWithHistory(signal);
  return page(
    { title: "Transactions", lead: "Who committed what, when and why. Open one to see its changes or to revert it." },
    filterBar(searchField(params), tableField(tables, table, "All tables"), periodFields(params), actorField(params)),
    conditionBar(tables, params),
    paged(
      (cursor) =>
        get(
          "transactions",
          { table, search, where, actor, from, to, cursor, partial: true, order: "desc", limit: PAGE_SIZE },
          signal,
        ),
      (all) =>
        all.length
          ? list(all)
          : empty(
              "No transactions match",
              "Widen the range or remove a filter.",
              deferred(() => nearActors(actor, signal)),
            ),
    ),
  );
}

/** @param {Transaction[]} items */
const list = (items) =>
  dataTable(
    "Transactions",
    [
      ["Version", ({ version }) => transactionLink(version)],
      ["Committed", ({ committedAt }) => time(committedAt)],
      ["Actor", actorName],
      ["Context", ({ context }) => contextChips(context)],
      [
        "Changes",
        ({ tables }) => tables.map((counts) => h("span", { class: "cluster line" }, counts.table, opCounts(counts))),
      ],
    ],
    items,
  );
