import type { Database } from "@nozbe/watermelondb";
import { hasUnsyncedChanges, type SyncArgs, type SyncPullResult } from "@nozbe/watermelondb/sync/index.js";
import { call, paramsOf, type Connection } from "./http.js";

export { TidemarkError, type Connection, type Problem } from "./http.js";

export interface WatermelonOptions extends Connection {
  database: Database;
  /** `table.column` for each number or time that the WatermelonDB schema declares as a string. */
  text?: string[];
}

const HELD_PARAMS = "tidemark_params";

/** The arguments for WatermelonDB's `synchronize`. */
export function tidemarkSync(options: WatermelonOptions): SyncArgs {
  const { database } = options;
  const path = ["watermelondb", options.collection];
  let params: string;
  return {
    database,
    sendCreatedAsUpdated: true,
    // Without this, WatermelonDB does not say that its schema has grown, and the new columns and tables stay empty.
    migrationsEnabledAtVersion: database.adapter.migrations?.minVersion,
    async pullChanges({ lastPulledAt, migration }) {
      const pull = async () => {
        const response = await call(options, path, [
          ["last_pulled_at", String(lastPulledAt)],
          ["migration", JSON.stringify(migration)],
          ["params", params],
          ...(options.text ?? []).map((column): [string, string] => ["text", column]),
        ]);
        return (await response.json()) as SyncPullResult;
      };
      // WatermelonDB pulls before it pushes, and a delete destroys a record even if it has unpushed edits. So the window
      // moves only if there are none, neither before the request nor after it.
      const wanted = paramsOf(options);
      const held = (await database.adapter.getLocal(HELD_PARAMS)) ?? wanted;
      if (wanted !== held && !(await hasUnsyncedChanges({ database }))) {
        params = wanted;
        const moved = await pull();
        if (!(await hasUnsyncedChanges({ database }))) return moved;
      }
      params = held;
      return pull();
    },
    onDidPullChanges: () => database.adapter.setLocal(HELD_PARAMS, params),
    async pushChanges({ changes, lastPulledAt }) {
      await call(options, path, [["last_pulled_at", String(lastPulledAt)]], changes);
    },
  };
}
