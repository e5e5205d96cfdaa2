import type { Database } from "@nozbe/watermelondb";
import type { SyncArgs, SyncPullResult } from "@nozbe/watermelondb/sync/index.js";
import { call, type Connection } from "./http.js";

export { TidemarkError, type Connection, type Problem } from "./http.js";

export interface WatermelonOptions extends Connection {
  database: Database;
  /** `table.column` for each number or time that the WatermelonDB schema declares as a string. */
  text?: string[];
}

/** The arguments for WatermelonDB's `synchronize`. */
export function tidemarkSync(options: WatermelonOptions): SyncArgs {
  const path = ["watermelondb", options.collection];
  return {
    database: options.database,
    sendCreatedAsUpdated: true,
    // Without this, WatermelonDB does not say that its schema has grown, and the new columns and tables stay empty.
    migrationsEnabledAtVersion: options.database.adapter.migrations?.minVersion,
    async pullChanges({ lastPulledAt, migration }) {
      const response = await call(options, path, [
        ["last_pulled_at", String(lastPulledAt)],
        ["migration", JSON.stringify(migration)],
        ...(options.text ?? []).map((column): [string, string] => ["text", column]),
      ]);
      return (await response.json()) as SyncPullResult;
    },
    async pushChanges({ changes, lastPulledAt }) {
      await call(options, path, [["last_pulled_at", String(lastPulledAt)]], changes);
    },
  };
}
