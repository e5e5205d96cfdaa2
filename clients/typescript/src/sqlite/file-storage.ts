import type { Event, Item, Kept, Page } from "../events.js";
import type { Row, RowName } from "../model.js";
import { State } from "../state.js";
import type { EventExtras, ReplicaStorage, StoredTables, TableOptions } from "../storage/replica-storage.js";
import { explained, StorageError } from "../storage/storage-error.js";
import { KEEP_MS } from "../writes/kept.js";
import type { Database } from "./database.js";
import { Queries, type SqlParameter, type SqlResult } from "./queries.js";
import { ReplicaFile } from "./replica-file.js";
import type { Revisions } from "./state-file.js";
import { unknownColumns } from "./table-set.js";

/** A replica in a SQLite file. It keeps no events: each one changes the tables, in one transaction. */
export class FileStorage implements ReplicaStorage, StoredTables {
  readonly tables = this;
  private readonly file: ReplicaFile;
  private readonly queries: Queries;
  private readonly inMemory: Set<string>;
  /** What the store's state has been told. */
  private told: Revisions = { file: -1, shown: {}, pulled: {} };
  private describedSinceOpening = false;
  /** The write-ahead log may hold rows that the user has lost. An earlier run may have ended before emptying it. */
  private mustScrub = true;

  constructor(
    private readonly database: Database,
    options: TableOptions,
  ) {
    this.file = new ReplicaFile(database, options);
    this.queries = new Queries(database);
    this.inMemory = new Set(options.inMemory);
  }

  readonly holdsInMemory = (table: string) => this.inMemory.has(table);

  open(name: string): Promise<void> {
    return this.database.session(async () => {
      await this.file.stateFile.prepare(name);
      await this.database.transaction("deferred", () => this.file.load());
      // A full disk must not keep the store from opening, or its queue could never be pushed.
      await this.upkeep().catch((error: unknown) => {
        const fault = explained(error);
        if (!(fault instanceof StorageError) || fault.code === "damaged") throw fault;
      });
    });
  }

  /** Takes over the replica that another storage holds, and then erases it there. A crash in between repeats both. */
  async moveFrom(other: ReplicaStorage): Promise<void> {
    const source = new State();
    for (;;) {
      for (const event of await other.read()) source.apply(event);
      const { clientId } = source;
      if (!clientId) return;
      const copied = await this.change(async () => {
        const { stateFile, copiedAt } = this.file;
        if (!(await stateFile.isCurrent())) await this.file.load();
        const own = stateFile.state.clientId;
        if (own === clientId && stateFile.revisions.file !== copiedAt) return false;
        await (own && own !== clientId ? this.file.listAsFailed(source) : this.file.copy(source, clientId));
        return true;
      });
      if (!copied || (await other.append({ type: "erase" }, {}))) return;
    }
  }

  read(): Promise<Event[]> {
    return this.database.session(async () => {
      const { stateFile } = this.file;
      if (this.told === stateFile.revisions && (await stateFile.isCurrent())) return [];
      return this.inTransaction("deferred", async () => {
        if (!(await stateFile.isCurrent())) await this.file.load();
        return this.news();
      });
    });
  }

  async append(event: Event, { description }: EventExtras): Promise<Event[] | undefined> {
    const { stateFile, shown } = this.file;
    const events = await this.change(async () => {
      if (this.told !== stateFile.revisions || !(await stateFile.isCurrent())) return undefined;
      const { reloading, received } = stateFile.state.pulled;
      const { layouts } = shown;
      if (this.mayRemoveValues(event)) this.mustScrub = true;
      await this.file.record(event, description);
      // Memory can follow a page by itself only if that page is the whole change.
      const alone = event.type !== "page" || !(event.page.hasMore || reloading || received > 0 || event.restore);
      if (event.type === "page" && (!alone || layouts !== shown.layouts)) return this.news();
      this.told = stateFile.revisions;
      return [event];
    });
    if (!events) return undefined;
    this.database.announce();
    if (description) this.describedSinceOpening = true;
    if (event.type === "erase") await this.database.session(() => this.database.run("vacuum").then(() => this.scrub()));
    return events;
  }

  async tidy(): Promise<void> {
    if (this.mustScrub) await this.database.session(() => this.scrub());
  }

  needsDescription({ items }: Page): boolean {
    if (!this.describedSinceOpening) return true;
    const rows = new Map<string, Row[]>();
    for (const { table, key, row } of items) {
      if (!key) return true;
      if (row && !rows.get(table)?.push(row)) rows.set(table, [row]);
    }
    return [...rows].some(
      ([table, some]) => unknownColumns(some, this.file.described?.[table]?.columns ?? []).length > 0,
    );
  }

  find(names: RowName[]): Promise<Map<string, Row | undefined>> {
    return this.database.session(() => this.file.own.find(names));
  }

  kept(): Promise<Kept[]> {
    return this.database.session(() => this.file.stateFile.kept());
  }

  async query(sql: string, parameters: readonly SqlParameter[]): Promise<SqlResult> {
    const seen = this.told;
    try {
      const { rows, tables } = await this.database.session(() => this.queries.run(sql, parameters));
      return { rows, isCurrent: () => tables.every((table) => this.told.shown[table] === seen.shown[table]) };
    } catch (thrown) {
      const awaitsDescription = !this.file.described && /no such (table|column)/.test(String(thrown));
      const early = "The device learns its tables' columns when it first reaches the server.";
      const error = awaitsDescription
        ? new Error(`${early} (${String(thrown)})`, { cause: thrown })
        : (thrown as Error);
      return { rows: [], error, awaitsDescription, isCurrent: () => this.told.file === seen.file };
    }
  }

  watch(listener: () => void): void {
    this.database.watch(listener);
  }

  exclusive(work: () => Promise<void>): Promise<void> {
    return this.database.exclusive(work);
  }

  close(): Promise<void> {
    return this.database.close();
  }

  private async upkeep(): Promise<void> {
    await this.file.keepIndexes();
    await this.database.run("delete from tidemark_kept where at < ?", [Date.now() - KEEP_MS]);
  }

  /** Emptying the log makes the next commit dearer, so it is not done for pulls that only add and change rows. */
  private mayRemoveValues(event: Event): boolean {
    if (event.type !== "page") return event.type === "dismiss";
    const { reloading, received } = this.file.stateFile.state.pulled;
    const { layouts } = this.file.shown;
    const isWhole = ({ table, row }: Item) => row && Object.keys(row).length === layouts[table]?.columns.length;
    return reloading || received > 0 || !event.page.items.every(isWhole);
  }

  private async scrub(): Promise<void> {
    // The queue may still hold values of what was lost, which leave the file when it has been pushed.
    this.mustScrub = !(await this.database.scrub()) || this.file.stateFile.state.queue.saved.length > 0;
  }

  private change<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.database.session(() => this.inTransaction("immediate", work));
  }

  /** If it fails, what is in memory may be ahead of the file, and is read again. */
  private async inTransaction<Result>(mode: "deferred" | "immediate", work: () => Promise<Result>): Promise<Result> {
    const { told } = this;
    try {
      return await this.database.transaction(mode, work);
    } catch (error) {
      this.told = told;
      this.file.stateFile.distrust();
      throw error;
    }
  }

  /** The file's state, and the rows of those tables in memory that have changed since the store was last told. */
  private async news(): Promise<Event[]> {
    const { state, revisions } = this.file.stateFile;
    const { clientId, pulled } = state;
    const events: Event[] = [
      clientId ? { ...state.summary(clientId), fromTables: { received: pulled.received } } : { type: "erase" },
    ];
    for (const table of this.inMemory) {
      if (revisions.pulled[table] === this.told.pulled[table]) continue;
      events.push({ type: "rows", table, rows: await this.file.own.serverRows(table), whole: true });
    }
    this.told = revisions;
    return events;
  }
}
