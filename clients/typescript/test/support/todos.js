import { memoryStorage, openStore } from "@tidemark/client";
import { randomBytes } from "node:crypto";
import { connect } from "./service.js";

export const service = connect();
const COLUMNS =
  "id int primary key, owner text not null default 'ann', title text, done boolean not null default false";

/** A table and a collection of the test's own, in which users have the rows that they own. */
export async function todos(t, columns = COLUMNS) {
  const collection = `todos_${randomBytes(5).toString("hex")}`;
  const table = `public.${collection}`;
  await service.sql(`create table ${table} (${columns})`);
  await service.share(collection, [
    { table, where: { owner: { claim: "sub" } }, write: ["insert", "update", "delete"] },
  ]);
  /** `$t` stands for the table. */
  const sql = (text, values) => service.sql(text.replaceAll("$t", table), values);

  return {
    table,
    sql,
    stored: () => sql("select * from $t order by id"),
    shown: (store) => store.rows(table).toSorted((left, right) => left.id - right.id),
    /** Ann's store on a new device, syncing only when told to, unless the options say otherwise. */
    async open({ user = "ann", ...options } = {}) {
      const store = await openStore({
        url: service.url,
        collection,
        user,
        token: () => service.jwt(user),
        keys: { [table]: ["id"] },
        storage: memoryStorage(),
        live: false,
        ...options,
      });
      t.after(() => store.close());
      return store;
    },
    /** Removes the table's history, which ends every position in it. */
    async expireHistory() {
      await service.admin("PUT", `/v1/tables/${table}`, { retention: "PT0.001S" });
      await service.admin("GET", "/v1/token");
      await service.admin("POST", "/v1/retention/run");
    },
  };
}

/** Resolves once the condition holds, checking at each change to the store. */
export function until(store, condition) {
  return new Promise((resolve) => {
    const check = () => {
      if (!condition(store.status())) return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = store.subscribe(check);
    check();
  });
}

/** A network between a store and the service that a test can break. `statuses` lists the answers. */
export function network() {
  const link = {
    down: false,
    /** Called when the server has answered. True loses the answer. */
    loses: () => false,
    statuses: [],
    async fetch(request) {
      if (link.down) throw new TypeError("The network is down.");
      const response = await fetch(request);
      link.statuses.push(response.status);
      if (!link.loses(request)) return response;
      await response.text();
      throw new TypeError("The answer was lost.");
    },
  };
  return link;
}
