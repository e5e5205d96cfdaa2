import { api } from "./harness.js";

/** A route to every view, each with something of the sample shop to show. */
export async function demoRoutes() {
  const tables = [
    { table: "shop.orders", where: { customer_id: { claim: "sub" } }, write: ["insert"] },
    { table: "shop.products", where: "all", columns: ["sku", "name", "price"] },
  ];
  await api("PUT", "collections/storefront", { tables });
  await api("POST", "keys", { name: "finance", role: "auditor", tables: ["shop.orders"] });
  await api("PUT", "subscriptions/warehouse", { tables: ["shop.orders"], start: "snapshot" });
  const { items } = await api("GET", "transactions?table=shop.products&actor=pricing");
  return [
    "timeline",
    "rows?table=shop.products",
    `row?table=shop.orders&key=${encodeURIComponent('{"id":1}')}`,
    "transactions",
    `transaction?version=${items[0].version}`,
    "net-changes?table=shop.orders",
    "schema",
    "verify",
    "export",
    "events",
    "tables",
    "table?table=shop.orders",
    "actors",
    "collections",
    "collection?name=storefront&sub=1",
    "subscriptions",
    "retention",
    "keys",
  ];
}
