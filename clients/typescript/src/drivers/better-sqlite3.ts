import Sqlite from "better-sqlite3";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Row } from "../model.js";
import { cached, type SqliteDriver } from "../sqlite/driver.js";

/** For Node and Electron. Each replica is a file in the directory. */
export function betterSqlite3Driver(directory: string): SqliteDriver {
  return {
    open(file) {
      mkdirSync(directory, { recursive: true });
      const database = new Sqlite(join(directory, file));
      const prepare = (sql: string) => database.prepare<unknown[], Row>(sql);
      const prepared = cached(prepare);
      return {
        run(sql, parameters) {
          // These two do their work while they are prepared, so a kept one would repeat its first answer.
          const statement = /^(pragma|explain)\s/i.test(sql) ? prepare(sql) : prepared(sql);
          if (statement.reader) return statement.all(...parameters);
          statement.run(...parameters);
          return [];
        },
        close: () => void database.close(),
      };
    },
    remove(file) {
      for (const suffix of ["-wal", "-shm", ""]) rmSync(join(directory, file + suffix), { force: true });
    },
  };
}
