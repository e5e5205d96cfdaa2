import { sqliteStorage } from "@tidemark/client";
import { betterSqlite3Driver } from "@tidemark/client/better-sqlite3";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "tidemark-devices-"));
process.on("exit", () => rmSync(root, { recursive: true }));

/** A new device's directory of SQLite files. `disk.before(sql, connection)`, if set, sees each statement first. */
export function newDisk(directory = mkdtempSync(join(root, "device-"))) {
  const real = betterSqlite3Driver(directory);
  const driver = {
    ...real,
    open(file) {
      const connection = real.open(file);
      const run = (sql, parameters) => {
        disk.before?.(sql, connection);
        return connection.run(sql, parameters);
      };
      return { ...connection, run };
    },
  };
  const paths = () => readdirSync(directory).map((name) => join(directory, name));
  const disk = {
    directory,
    driver,
    storage: sqliteStorage(driver),
    path: () => paths().find((path) => path.endsWith(".sqlite")),
    // Closing a file ends this process's locks on it, which only another process would notice.
    holds: (text) => paths().some((path) => readFileSync(path).includes(text)),
  };
  return disk;
}

/** The function that `sqliteStorage` takes in place of a driver. */
export function queryOn(database) {
  return (sql, parameters) => {
    const statement = database.prepare(sql);
    return statement.reader ? statement.all(parameters) : (statement.run(parameters), []);
  };
}
