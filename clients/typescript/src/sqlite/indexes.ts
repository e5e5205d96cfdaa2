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

/** Why indexes cannot be made. Throwing would stop an installed app as soon as the server renames an indexed column. */
export function indexProblems(described: Layouts, indexes: TableOptions["indexes"]): string[] {
  return Object.entries(indexes).flatMap(([table, lists = []]) => {
    const names = described[table]?.columns.map(({ name }) => name);
    if (!names) return [`Tidemark made no index on ${table}: the collection has no such table.`];
    return lists
      .flat()
      .filter((name) => !names.includes(name))
      .map((name) => `Tidemark made no index on ${table} (${name}): the table has only ${names.join(", ")}.`);
  });
}
