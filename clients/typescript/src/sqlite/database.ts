import type { Row } from "../model.js";
import { serial } from "../serial.js";
import { explained, StorageError } from "../storage/storage-error.js";
import type { SqliteConnection, SqliteDriver, SqlValue } from "./driver.js";

/** `secure_delete` overwrites what is deleted, so that a row which the user has lost is gone from the file. */
const SETTINGS = ["busy_timeout = 10000", "journal_mode = wal", "synchronous = full", "secure_delete = on"];
const MAX_PARAMETERS = 32_766;
/** A few fixed sizes, so that a driver prepares few statements. */
const BATCH_SIZES = [128, 8, 1];

/**
 * The connections of this process, by file. They take turns. Leaving that to SQLite's lock fails with a synchronous
 * driver: the one that waits blocks the thread on which the other would commit.
 */
const shared = new Map<string, { inTurn: ReturnType<typeof serial>; users: Set<Database> }>();

/** One connection to a replica's file. */
export class Database {
  private readonly sharing;
  private onChange: (() => void) | undefined;
  private configured = false;
  private closing: Promise<void> | undefined;

  private constructor(
    private readonly connection: SqliteConnection,
    private readonly driver: SqliteDriver,
    private readonly file: string,
  ) {
    this.sharing = shared.get(file) ?? { inTurn: serial(), users: new Set() };
    shared.set(file, this.sharing);
    this.sharing.users.add(this);
  }

  static async open(driver: SqliteDriver, file: string): Promise<Database> {
    return new Database(await driver.open(file), driver, file);
  }

  /** All statements run inside a session. */
  session<Result>(work: () => Promise<Result>): Promise<Result> {
    const configured = async (reopened: boolean) => {
      if (reopened) this.configured = false;
      if (!this.configured) for (const setting of SETTINGS) await this.run(`pragma ${setting}`);
      this.configured = true;
      return work();
    };
    return this.sharing.inTurn(async () => {
      try {
        return await (this.connection.tabs?.withFile(configured) ?? configured(false));
      } catch (thrown) {
        const error = explained(thrown);
        if (error instanceof StorageError && error.code === "damaged") error.discard = () => this.discard();
        throw error;
      }
    });
  }

  async transaction<Result>(mode: "deferred" | "immediate", work: () => Promise<Result>): Promise<Result> {
    await this.run(`begin ${mode}`);
    try {
      const result = await work();
      await this.run("commit");
      return result;
    } catch (error) {
      // After some faults, such as a full disk, SQLite has rolled back by itself, and refuses to do so again.
      await this.run("rollback").catch(() => undefined);
      throw error;
    }
  }

  async run<Result = Row>(sql: string, parameters: SqlValue[] = []): Promise<Result[]> {
    return (await this.connection.run(sql, parameters)) as Result[];
  }

  /** Runs a statement for many entries at once. `add` appends the `width` parameters of one. */
  async runBatched<Entry>(
    entries: Entry[],
    width: number,
    sql: (count: number) => string,
    add: (entry: Entry, parameters: SqlValue[]) => void,
  ): Promise<void> {
    let done = 0;
    for (const size of BATCH_SIZES) {
      if (entries.length - done < size || size * width > MAX_PARAMETERS) continue;
      const text = sql(size);
      for (; entries.length - done >= size; done += size) {
        const parameters: SqlValue[] = [];
        for (const entry of entries.slice(done, done + size)) add(entry, parameters);
        await this.run(text, parameters);
      }
    }
  }

  /** Empties the write-ahead log, which still holds pages as they were. False if another process is reading it. */
  async scrub(): Promise<boolean> {
    const [result] = await this.run("pragma wal_checkpoint(truncate)");
    return !result?.busy;
  }

  exclusive(work: () => Promise<void>): Promise<void> {
    return this.connection.tabs?.exclusive(work) ?? work();
  }

  announce(): void {
    for (const other of this.sharing.users) if (other !== this) other.onChange?.();
    this.connection.tabs?.announce();
  }

  watch(listener: () => void): void {
    this.onChange = listener;
    this.connection.tabs?.watch(listener);
  }

  close(): Promise<void> {
    return (this.closing ??= this.sharing.inTurn(async () => {
      this.sharing.users.delete(this);
      if (this.sharing.users.size === 0) shared.delete(this.file);
      await this.connection.close();
    }));
  }

  private async discard(): Promise<void> {
    await this.close();
    await this.driver.remove(this.file);
  }
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function repeated(text: string, count: number, separator = ", "): string {
  return Array<string>(count).fill(text).join(separator);
}
