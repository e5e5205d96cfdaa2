import type { Row } from "../model.js";
import type { SqliteDriver, SqlValue } from "../sqlite/driver.js";

/** What the driver uses of `import { open } from "@op-engineering/op-sqlite"`. */
export type OpenOpSqlite = (options: { name: string }) => {
  execute: (sql: string, parameters: SqlValue[]) => Promise<{ rows: Row[] }>;
  close: () => void;
  delete: () => void;
};

/** Wrap `open` to give it a `location` or an `encryptionKey`. */
export function opSqliteDriver(open: OpenOpSqlite): SqliteDriver {
  return {
    open(name) {
      const database = open({ name });
      return {
        run: async (sql, parameters) => (await database.execute(sql, parameters)).rows,
        close: () => database.close(),
      };
    },
    remove: (name) => open({ name }).delete(),
  };
}
