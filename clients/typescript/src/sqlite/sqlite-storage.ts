import { JournalStorage } from "../storage/journal-storage.js";
import type { TableStorage } from "../storage/replica-storage.js";
import { sqliteJournal, type SqliteQuery } from "../storage/sqlite-journal.js";
import type { Storage } from "../storage/storage.js";
import { Database } from "./database.js";
import type { SqliteDriver } from "./driver.js";
import { FileStorage } from "./file-storage.js";

export interface SqliteOptions {
  /** The storage that the app used before. A replica there is moved over, with its queue, when it is first opened. */
  from?: Storage;
}

/** Keeps each replica in a file of its own, as tables that `query` and `watch` read. */
export function sqliteStorage(driver: SqliteDriver, options?: SqliteOptions): TableStorage;
/** Keeps replicas in one table of the app's own database, through a function that runs a statement. It has no queries. */
export function sqliteStorage(query: SqliteQuery): Storage;
export function sqliteStorage(
  driver: SqliteDriver | SqliteQuery,
  { from }: SqliteOptions = {},
): TableStorage | Storage {
  if (typeof driver === "function") return sqliteJournal(driver);
  return {
    async open(name, options) {
      const storage = new FileStorage(await Database.open(driver, fileNameOf(name)), options);
      let former: JournalStorage | undefined;
      try {
        await storage.open(name);
        former = from && new JournalStorage(await from(name));
        if (former) await storage.moveFrom(former);
        return storage;
      } catch (error) {
        await storage.close();
        throw error;
      } finally {
        await former?.close();
      }
    },
  };
}

/** A 64-bit FNV-1a hash. The name holds a URL and a user's id, which no file system takes as they are. */
function fileNameOf(name: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let index = 0; index < name.length; index++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(name.charCodeAt(index))) * 0x100000001b3n);
  }
  return `tidemark-${hash.toString(16).padStart(16, "0")}.sqlite`;
}
