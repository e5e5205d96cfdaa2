import type { ApiOptions } from "./api.js";
import type { OnConflict } from "./writes/conflicts.js";
import type { Params } from "./events.js";
import type { Keys } from "./model.js";
import type { TableStorage } from "./storage/replica-storage.js";
import type { Storage } from "./storage/storage.js";
import { TableKeys } from "./table-keys.js";

export interface StoreOptions<Tables> extends ApiOptions {
  collection: string;
  /** The `sub` of the user's JWTs. It chooses the replica, so that the store opens offline, with no token. */
  user: string;
  keys: Keys<Tables>;
  storage: Storage | TableStorage;
  /** With a SQLite driver: the tables that `rows()` and `get()` hold in memory. Left out, all of them. */
  inMemory?: readonly (keyof Tables & string)[];
  /** With a SQLite driver: by table, the columns of each index. */
  indexes?: { readonly [Table in keyof Tables]?: readonly (readonly (keyof Tables[Table] & string)[])[] };
  /** Without it, the server's row stays and the transaction is listed in `status().failures`. */
  onConflict?: OnConflict;
  /** Which part of the collection the device wants, as for `setParams`. Left out, the stored ones stay. */
  params?: Params;
  /** False turns background syncing off, leaving only `sync()`. */
  live?: boolean;
  /** The most rows to ask for at once. */
  pageSize?: number;
}

export function checkOptions<Tables>(options: StoreOptions<Tables>): void {
  for (const name of ["url", "collection", "user", "token", "keys", "storage"] as const) {
    if (!options[name]) throw new TypeError(`openStore needs the option "${name}".`);
  }
  for (const table of Object.keys(options.keys)) {
    if (!table.includes(".")) throw new TypeError(`Name tables with their schema, such as "public.${table}".`);
  }
  if (typeof options.storage === "function" && (options.inMemory ?? options.indexes)) {
    throw new TypeError(`"inMemory" and "indexes" need sqliteStorage with a driver.`);
  }
  const keys = new TableKeys(options.keys);
  for (const table of [...(options.inMemory ?? []), ...Object.keys(options.indexes ?? {})]) keys.columnsOf(table);
}
