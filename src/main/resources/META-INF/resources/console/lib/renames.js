/** @import { Row } from "./types.js" */
import { get } from "./api.js";

/**
 * An entry names its table and key columns as they were called then. Replays the renames since.
 * @param {{table: string, key: Row}} row
 * @param {{committedAt: string, position: number}} entry
 * @param {AbortSignal} signal
 */
export async function presentNames({ table, key }, entry, signal) {
  /** @type {string | null | undefined} */
  let cursor;
  do {
    const { items, hasMore, next } = await get("ddl", { from: entry.committedAt, cursor }, signal);
    for (const { committedAt, position = 0, table: altered, diff } of items) {
      if (committedAt === entry.committedAt && position < entry.position) continue;
      if (diff?.name?.from === table) table = diff.name.to;
      if (altered !== table) continue;
      const renamed = (/** @type {string} */ name) => diff?.renamed?.find(({ from }) => from === name)?.to ?? name;
      key = Object.fromEntries(Object.entries(key).map(([name, value]) => [renamed(name), value]));
    }
    cursor = hasMore ? next : null;
  } while (cursor);
  return { table, key };
}
