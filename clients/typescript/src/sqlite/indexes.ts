import type { TableOptions } from "../storage/replica-storage.js";
import { sqlNameOf } from "./columns.js";
import { quoted, type Database } from "./database.js";
import type { Layouts } from "./table-set.js";

/** Makes the indexes that the app asks for, once their columns exist, and drops those that it no longer asks for. */
export async function keepIndexes(
  database: Database,
  layouts: Layouts,
  indexes: TableOptions["indexes"],
): Promise<void> {
  const wanted = new Map<string, string>();
  for (const [table, lists = []] of Object.entries(indexes)) {
    const exists = (name: string) => layouts[table]?.columns.some((column) => column.name === name);
    for (const columns of lists.filter((names) => names.every(exists))) {
      const target = `${quoted(sqlNameOf(table))} (${columns.map(quoted).join(", ")})`;
      wanted.set(`tidemark_index ${target}`, target);
    }
  }
  const sql = "select name from sqlite_master where type = 'index' and name like 'tidemark_index %'";
  for (const { name } of await database.run<{ name: string }>(sql)) {
    if (!wanted.delete(name)) await database.run(`drop index if exists ${quoted(name)}`);
  }
  for (const [name, target] of wanted) await database.run(`create index if not exists ${quoted(name)} on ${target}`);
}
