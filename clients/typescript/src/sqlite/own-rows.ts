import type { Item, Queued } from "../events.js";
import { jsonText } from "../json.js";
import { addressOf, idAddress, idOf, keyAfter, pick, same, textOf, type Row, type RowName } from "../model.js";
import { Overlay, shownMutations, type ShownMutation } from "../writes/overlay.js";
import { provisionalValue } from "../writes/provisional.js";
import { repeated, type Database } from "./database.js";
import { parseStored } from "../storage/storage-error.js";
import { sameNames, type Layouts, type TableSet } from "./table-set.js";

/** The server's version of a row that the queue touches. `row` is absent if the server has none. */
interface Covered extends RowName {
  row?: Row;
}

type KeyedMutation = ShownMutation & RowName;

/**
 * Keeps the queue's effects in the app's tables, so that a query needs no view to see them. The rows that they cover
 * are set aside in `tidemark_covered`, and put back before a pull changes them.
 */
export class OwnRows {
  private covered = new Map<string, Covered>();
  /** What the tables hold in place of the covered rows. */
  private overlay = this.newOverlay();
  /** What `find` read last, which the write that follows need not read again. */
  private found = new Map<string, Row | undefined>();

  constructor(
    private readonly database: Database,
    private readonly tables: TableSet,
    private readonly described: () => Layouts,
    private readonly keys: Record<string, readonly string[]>,
  ) {}

  async load(queue: Queued[]): Promise<void> {
    const entries = await this.database.run<{ entry: string }>("select entry from tidemark_covered");
    const rows = entries.map(({ entry }) => parseStored(entry) as Covered);
    this.covered = new Map(rows.map((row) => [addressOf(row.table, row.key), row]));
    this.overlay = this.newOverlay();
    for (const mutation of this.mutationsOf(queue)) this.overlay.apply(mutation);
    this.forgetFound();
  }

  forgetFound(): void {
    this.found = new Map();
  }

  /** The rows as they show. One that the device wrote has the values as it wrote them, and no nulls for the rest. */
  async find(names: RowName[]): Promise<Map<string, Row | undefined>> {
    const shown = new Map<string, Row | undefined>();
    this.forgetFound();
    for (const { table, key } of names) {
      const address = addressOf(table, key);
      if (this.covered.has(address)) {
        shown.set(address, this.overlay.get(table, idOf(key)));
        continue;
      }
      const [row] = await this.tables.select(table, key);
      this.found.set(address, row);
      // SQLite takes "07" for 7, and the queue does not.
      if (row && idOf(pick(row, Object.keys(key))) === idOf(key)) shown.set(address, row);
    }
    return shown;
  }

  /** The table's rows as the server sent them, by id. */
  async serverRows(table: string): Promise<[string, Row][]> {
    const { key = [] } = this.tables.layouts[table] ?? {};
    const rows = new Map((await this.tables.select(table)).map((row) => [idOf(pick(row, key)), row]));
    for (const covered of this.covered.values()) {
      if (covered.table !== table) continue;
      if (covered.row) rows.set(idOf(covered.key), covered.row);
      else rows.delete(idOf(covered.key));
    }
    return [...rows];
  }

  /** Lays new transactions on top. */
  async add(transactions: Queued[]): Promise<void> {
    const mutations = this.mutationsOf(transactions);
    const names = [...(await this.cover(mutations)).values()];
    const before = names.map(({ table, key }) => this.overlay.get(table, idOf(key)));
    for (const mutation of mutations) this.overlay.apply(mutation);
    await this.write(names, before);
  }

  /** Lays the whole queue on again, and writes the rows for which that makes a difference. */
  async replay(queue: Queued[]): Promise<void> {
    const mutations = this.mutationsOf(queue);
    const touched = await this.cover(mutations);
    const names = [...this.covered.values()];
    const before = names.map(({ table, key }) => this.overlay.get(table, idOf(key)));
    this.overlay = this.newOverlay();
    for (const mutation of mutations) this.overlay.apply(mutation);
    await this.write(names, before);
    await this.forget(names.filter(({ table, key }) => !touched.has(addressOf(table, key))));
  }

  /** Puts back the server's version of each row that the items concern. Follow it with `replay`. */
  async uncover(items: Pick<Item, "table" | "key">[]): Promise<void> {
    if (this.covered.size === 0) return;
    const concerned = new Set(items.map(({ table, key }) => (key ? looseAddress(table, key) : table)));
    const names = [...this.covered.values()].filter(
      ({ table, key }) => concerned.has(table) || concerned.has(looseAddress(table, key)),
    );
    const before = names.map(({ table, key }) => this.overlay.get(table, idOf(key)));
    for (const { table, key } of names) this.overlay.tables.get(table)?.delete(idOf(key));
    await this.write(names, before);
    await this.forget(names);
  }

  /** For when the tables themselves are replaced. */
  async forgetAll(): Promise<void> {
    await this.forget([...this.covered.values()]);
    this.overlay = this.newOverlay();
  }

  /** Sets aside the rows that the mutations touch, and returns all their names. */
  private async cover(mutations: KeyedMutation[]): Promise<Map<string, RowName>> {
    const touched = new Map<string, RowName>();
    for (const { table, key: before, values } of mutations) {
      for (const key of [before, keyAfter(before, values)]) touched.set(addressOf(table, key), { table, key });
    }
    const added: Covered[] = [];
    for (const [address, { table, key }] of touched) {
      if (this.covered.has(address)) continue;
      const row = this.found.has(address) ? this.found.get(address) : (await this.tables.select(table, key))[0];
      added.push({ table, key, row });
      this.covered.set(address, { table, key, row });
    }
    await this.database.runBatched(
      added,
      2,
      (count) => `insert into tidemark_covered values ${repeated("(?, ?)", count)}`,
      (covered, parameters) => parameters.push(storedName(covered), jsonText(covered)),
    );
    return touched;
  }

  private async forget(names: RowName[]): Promise<void> {
    for (const { table, key } of names) this.covered.delete(addressOf(table, key));
    await this.database.runBatched(
      names,
      1,
      (count) => `delete from tidemark_covered where name in (${repeated("?", count)})`,
      (name, parameters) => parameters.push(storedName(name)),
    );
  }

  /** Brings those rows of the tables from `before` to what the overlay has. */
  private async write(names: RowName[], before: (Row | undefined)[]): Promise<void> {
    const changes = new Map<string, { key: string[]; rows: Row[]; deleted: Row[] }>();
    names.forEach(({ table, key }, index) => {
      const row = this.overlay.get(table, idOf(key));
      if (row === before[index] || same(row, before[index])) return;
      const change = changes.get(table) ?? { key: Object.keys(key), rows: [], deleted: [] };
      changes.set(table, change);
      // A row whose key was set to null has no place in a table. The server will refuse it.
      if (row && change.key.every((column) => row[column] != null)) change.rows.push(row);
      else change.deleted.push(key);
    });
    for (const [table, { key, rows, deleted }] of changes) {
      // Once the columns are known, a mistyped one must not join them.
      if (Object.keys(this.described()).length === 0 && rows.length > 0) await this.tables.fit(table, key, rows);
      if (!sameNames(this.tables.layouts[table]?.key ?? [], key)) continue;
      await this.tables.delete(table, deleted);
      await this.tables.put(table, rows);
    }
  }

  private mutationsOf(transactions: Queued[]): KeyedMutation[] {
    return transactions.flatMap((transaction) =>
      shownMutations(transaction).map((mutation, index) => {
        // Release 0.1 gave a new row no key if the database was to choose it.
        const standIn = (column: string) => [column, provisionalValue(`${transaction.id}.${index}`)] as const;
        const key =
          mutation.key ?? keyAfter(Object.fromEntries((this.keys[mutation.table] ?? []).map(standIn)), mutation.values);
        return { ...mutation, key };
      }),
    );
  }

  private newOverlay(): Overlay {
    return new Overlay((table, id) => this.covered.get(idAddress(table, id))?.row);
  }
}

function storedName({ table, key }: RowName): string {
  return JSON.stringify([table, idOf(key)]);
}

/** Equal for all keys that SQLite could take for the same, and for a few more. */
function looseAddress(table: string, key: Row): string {
  const parts = Object.values(key).map((value) => String(Number(value) || textOf(value)));
  return idAddress(table, parts.sort().join());
}
