import type { Row } from "../model.js";
import type { SqliteDriver, SqlValue } from "../sqlite/driver.js";

/** What the driver uses of `import * as SQLite from "expo-sqlite"`. */
export interface ExpoSqlite {
  openDatabaseAsync: (
    name: string,
    options: { useNewConnection: boolean },
  ) => Promise<{
    getAllAsync: (sql: string, parameters: SqlValue[]) => Promise<Row[]>;
    closeAsync: () => Promise<void>;
  }>;
  deleteDatabaseAsync: (name: string) => Promise<void>;
}

export function expoSqliteDriver(sqlite: ExpoSqlite): SqliteDriver {
  return {
    async open(file) {
      // Expo shares one connection for each name by default, and closing one store would then close another's.
      const database = await sqlite.openDatabaseAsync(file, { useNewConnection: true });
      return { run: (sql, parameters) => database.getAllAsync(sql, parameters), close: () => database.closeAsync() };
    },
    remove: (file) => sqlite.deleteDatabaseAsync(file),
  };
}
