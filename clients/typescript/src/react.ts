import { useEffect, useState, useSyncExternalStore } from "react";
import { jsonText } from "./json.js";
import type { Row } from "./model.js";
import type { SqlParameter } from "./sqlite/queries.js";
import type { Status, Store } from "./store.js";

export interface QueryResult<Result> {
  /** Empty while loading, and after an error. */
  readonly rows: readonly Result[];
  readonly loading: boolean;
  readonly error: Error | undefined;
}

const LOADING: QueryResult<never> = { rows: [], loading: true, error: undefined };

/** A watched query. The component renders again when a table that the query reads has changed. */
export function useQuery<Result = Row>(
  store: Pick<Store, "watch">,
  sql: string,
  parameters: readonly SqlParameter[] = [],
): QueryResult<Result> {
  // A new array with the same values, as every render makes, must not start the query again.
  const query = jsonText([sql, parameters]);
  const [last, setLast] = useState<{ store: unknown; query: string; result: QueryResult<Result> }>();
  useEffect(
    () =>
      store.watch<Result>(
        sql,
        parameters,
        (rows) => setLast({ store, query, result: { rows, loading: false, error: undefined } }),
        (error) => setLast({ store, query, result: { rows: [], loading: false, error } }),
      ),
    [store, query],
  );
  return last?.store === store && last.query === query ? last.result : LOADING;
}

export function useStatus(store: Pick<Store, "subscribe" | "status">): Status {
  return useSyncExternalStore(store.subscribe, store.status);
}
