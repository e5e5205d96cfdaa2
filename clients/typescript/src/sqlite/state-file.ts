import type { Item, Kept, Queued, Snapshot } from "../events.js";
import { jsonText } from "../json.js";
import { State } from "../state.js";
import { parseStored, StorageError } from "../storage/storage-error.js";
import { repeated, type Database } from "./database.js";
import type { Layouts } from "./table-set.js";

const FORMAT = 1;
const TABLES = {
  tidemark_state: "(name text primary key, value text not null) without rowid",
  tidemark_queue: "(position integer primary key, entry text not null)",
  tidemark_kept: "(position integer primary key, id text not null unique, at int not null, sealed text not null)",
  tidemark_covered: "(name text primary key, entry text not null) without rowid",
  tidemark_pages: "(position integer primary key, items text not null)",
};

/** The revision at which the file last changed, and at which each table did. */
export interface Revisions {
  file: number;
  /** As the app sees it, by its name in SQLite. */
  shown: Partial<Record<string, number>>;
  /** As the server sent it. */
  pulled: Partial<Record<string, number>>;
}

/** What the file records about its tables. */
export interface TableFacts {
  described?: Layouts;
  shown?: Layouts;
  loading?: Layouts;
  /** The revision at which the replica was copied from another storage. */
  copiedAt?: number;
}

type Fields = Partial<Snapshot> & TableFacts & { received?: number; renames?: Item[][] };

/** A replica's state without its rows, in tables of the store's own. Saving writes only the parts that were replaced. */
export class StateFile {
  state = new State(() => false);
  revisions: Revisions = { file: 0, shown: {}, pulled: {} };
  /** As stored. Undefined while what is in memory may differ from the file. */
  private revisionsText: string | undefined;
  private fields: Fields = {};
  private entries = new Map<Queued, number>();
  private lastPosition = 0;
  private newestKept: Kept | undefined;

  constructor(private readonly database: Database) {}

  /** Makes a new file ready, and refuses one that is not this replica's. */
  async prepare(name: string): Promise<void> {
    if ((await this.format()) === 0) {
      await this.database.transaction("immediate", async () => {
        if ((await this.format()) !== 0) return;
        for (const [table, columns] of Object.entries(TABLES))
          await this.database.run(`create table ${table} ${columns}`);
        await this.put([
          ["replica", name],
          ["revisions", this.revisions],
        ]);
        await this.database.run(`pragma user_version = ${FORMAT}`);
      });
    }
    if ((await this.stored("replica")) !== jsonText([name])) throw new Error("The file belongs to another store.");
  }

  async isCurrent(): Promise<boolean> {
    return (await this.stored("revisions")) === this.revisionsText;
  }

  /** For after a transaction that failed. */
  distrust(): void {
    this.revisionsText = undefined;
  }

  async load(): Promise<TableFacts> {
    await this.format();
    const rows = await this.database.run<{ name: string; value: string }>("select name, value from tidemark_state");
    const all = Object.fromEntries(
      rows.map(({ name, value }) => [name, (parseStored(value) as unknown[])[0] ?? undefined]),
    );
    const queue = await this.database.run<{ position: number; entry: string }>(
      "select position, entry from tidemark_queue order by position",
    );
    this.entries = new Map(queue.map(({ position, entry }) => [parseStored(entry) as Queued, position]));
    this.lastPosition = queue.at(-1)?.position ?? 0;
    this.fields = all;
    const { clientId = "", reloading = true, failures = [], received = 0, renames = [] } = this.fields;
    this.state = new State(() => false);
    const lists = { queue: [...this.entries.keys()], failures };
    if (clientId) this.state.apply({ ...this.fields, type: "snapshot", clientId, reloading, ...lists });
    Object.assign(this.state.pulled, { received, staged: [...renames] });
    await this.loadNewestKept();
    this.revisions = all.revisions as Revisions;
    this.revisionsText = jsonText([this.revisions]);
    return this.fields;
  }

  /** Writes what has changed. `appended` says that the queue has only gained those, which saves looking through it. */
  async save(facts: TableFacts, revisions: Revisions, appended?: Queued[]): Promise<void> {
    const { clientId, params, pulled, queue } = this.state;
    const { token, version, reloading, received, tooLarge, staged } = pulled;
    const { failures, chosenKeys } = queue;
    const renames = staged.length > 0 ? [...staged] : undefined;
    const position = { token, version, reloading, received, tooLarge, renames };
    const fields: Fields = { ...facts, ...position, clientId, params, failures, chosenKeys };
    const changed = Object.entries(fields).filter(([name, value]) => value !== this.fields[name as keyof Fields]);
    await this.put([...changed, ["revisions", revisions]]);
    await (appended ? this.addEntries(appended) : this.saveQueue(queue.saved));
    await this.saveKept();
    [this.fields, this.revisions, this.revisionsText] = [fields, revisions, jsonText([revisions])];
  }

  kept(): Promise<Kept[]> {
    return this.database.run<Kept>("select id, at, sealed from tidemark_kept order by position");
  }

  async dropKept(ids: string[]): Promise<void> {
    for (const id of ids) await this.database.run("delete from tidemark_kept where id = ?", [id]);
    await this.loadNewestKept();
  }

  private async saveKept(): Promise<void> {
    const { queue } = this.state;
    await this.database.runBatched(
      queue.kept.filter((kept) => kept !== this.newestKept),
      3,
      (count) => `insert or replace into tidemark_kept (id, at, sealed) values ${repeated("(?, ?, ?)", count)}`,
      ({ id, at, sealed }, parameters) => parameters.push(id, at, sealed),
    );
    queue.kept = queue.kept.slice(-1);
    this.newestKept = queue.kept[0];
  }

  private async loadNewestKept(): Promise<void> {
    const sql = "select id, at, sealed from tidemark_kept order by position desc limit 1";
    this.state.queue.kept = await this.database.run<Kept>(sql);
    this.newestKept = this.state.queue.kept[0];
  }

  /** An entry keeps its row if it is unchanged and still in order. Another takes the first position that is free. */
  private async saveQueue(queue: Queued[]): Promise<void> {
    const [removed, added] = [this.entries, [] as Queued[]];
    this.entries = new Map();
    this.lastPosition = 0;
    for (const entry of queue) {
      const position = removed.get(entry) ?? 0;
      if (position > this.lastPosition) removed.delete(entry);
      else added.push(entry);
      this.entries.set(entry, (this.lastPosition = Math.max(position, this.lastPosition + 1)));
    }
    await this.database.runBatched(
      [...removed.values()],
      1,
      (count) => `delete from tidemark_queue where position in (${repeated("?", count)})`,
      (position, parameters) => parameters.push(position),
    );
    await this.insertEntries(added);
  }

  private addEntries(added: Queued[]): Promise<void> {
    for (const entry of added) this.entries.set(entry, ++this.lastPosition);
    return this.insertEntries(added);
  }

  private insertEntries(added: Queued[]): Promise<void> {
    return this.database.runBatched(
      added,
      2,
      (count) => `insert into tidemark_queue values ${repeated("(?, ?)", count)}`,
      (entry, parameters) => parameters.push(this.entries.get(entry) ?? null, jsonText(entry)),
    );
  }

  /** Each value is stored in a list of one, as which `undefined` and a bare number are JSON like any other. */
  private async put(fields: [string, unknown][]): Promise<void> {
    await this.database.run(
      `insert or replace into tidemark_state values ${repeated("(?, ?)", fields.length)}`,
      fields.flatMap(([name, value]) => [name, jsonText([value])]),
    );
  }

  private async stored(name: string): Promise<string> {
    const [row] = await this.database.run<{ value: string }>("select value from tidemark_state where name = ?", [name]);
    if (!row) throw new StorageError("damaged");
    return row.value;
  }

  private async format(): Promise<number> {
    const [{ user_version: format = 0 } = {}] = await this.database.run<{ user_version?: number }>(
      "pragma user_version",
    );
    if (format > FORMAT) throw new StorageError("newer");
    return format;
  }
}
