/** @import { Session } from "./lib/session.js" */
/** @import { View } from "./lib/types.js" */
/** @import { IconName } from "./ui/icons.js" */
import { actors } from "./views/actors.js";
import { adminEvents } from "./views/admin-events.js";
import { collection } from "./views/collection.js";
import { collections } from "./views/collections.js";
import { exportView } from "./views/export.js";
import { keys } from "./views/keys.js";
import { netChanges } from "./views/net-changes.js";
import { retention } from "./views/retention.js";
import { row } from "./views/row.js";
import { rows } from "./views/rows.js";
import { schemaHistory } from "./views/schema-history.js";
import { subscriptions } from "./views/subscriptions.js";
import { table } from "./views/table.js";
import { tables } from "./views/tables.js";
import { timeline } from "./views/timeline.js";
import { transaction } from "./views/transaction.js";
import { transactions } from "./views/transactions.js";
import { verify } from "./views/verify.js";

/**
 * @typedef {object} Route
 * @property {View} view
 * @property {{group: string, label: string, icon: IconName}} [menu]
 * @property {string} [under] the menu item that it belongs to
 * @property {"admin" | "unrestricted"} [needs] hides what the API would refuse
 */

/** @type {Record<string, Route>} */
export const ROUTES = {
  timeline: { view: timeline, menu: { group: "History", label: "Timeline", icon: "pulse" } },
  rows: { view: rows, menu: { group: "History", label: "Rows", icon: "search" } },
  row: { view: row, under: "rows" },
  transactions: { view: transactions, menu: { group: "History", label: "Transactions", icon: "commit" } },
  transaction: { view: transaction, under: "transactions" },
  "net-changes": { view: netChanges, menu: { group: "History", label: "Net changes", icon: "difference" } },
  schema: { view: schemaHistory, menu: { group: "History", label: "Schema history", icon: "branch" } },
  verify: { view: verify, needs: "unrestricted", menu: { group: "Evidence", label: "Verify", icon: "shield" } },
  export: { view: exportView, menu: { group: "Evidence", label: "Export", icon: "download" } },
  events: { view: adminEvents, needs: "unrestricted", menu: { group: "Evidence", label: "Admin log", icon: "list" } },
  tables: { view: tables, menu: { group: "Setup", label: "Tables", icon: "table" } },
  table: { view: table, under: "tables" },
  actors: { view: actors, menu: { group: "Setup", label: "Actors", icon: "person" } },
  collections: { view: collections, needs: "admin", menu: { group: "Setup", label: "Collections", icon: "layers" } },
  collection: { view: collection, needs: "admin", under: "collections" },
  subscriptions: {
    view: subscriptions,
    needs: "admin",
    menu: { group: "Setup", label: "Subscriptions", icon: "send" },
  },
  retention: { view: retention, needs: "admin", menu: { group: "Setup", label: "Retention", icon: "clock" } },
  keys: { view: keys, needs: "admin", menu: { group: "Setup", label: "API keys", icon: "key" } },
};

/**
 * @param {Route} route
 * @param {Session} session
 */
export const mayOpen = ({ needs }, { role, restricted }) =>
  needs === "admin" ? role === "admin" : !(needs === "unrestricted" && restricted);
