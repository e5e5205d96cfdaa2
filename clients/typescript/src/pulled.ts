import type { Item, Page } from "./events.js";
import { addressOf, idOf, pick, renamed, same, type Row, type RowName } from "./model.js";

/** The server's rows as of one commit, and the pages received towards the next. */
export class Pulled {
  readonly tables = new Map<string, Map<string, Row>>();
  /** Pages that are not shown yet, since only the last page of a run ends at a commit. */
  staged: Item[][] = [];
  token: string | undefined;
  /** Undefined until the first load ends. */
  version: number | undefined;
  /** The staged pages replace all rows, instead of changing them. */
  reloading = true;
  /** The items in the staged pages. */
  received = 0;
  tooLarge: readonly RowName[] = [];

  /** `holds` says which tables' rows are kept here. */
  constructor(private readonly holds: (table: string) => boolean) {}

  /** Returns the tables whose rows changed. */
  add(page: Page, onRename: (table: string, names: Record<string, string>) => void): Set<string> {
    this.token = page.next;
    this.noteTooLarge(page.items);
    this.stage(page.items);
    if (page.hasMore) return new Set();

    const changed = new Set(this.reloading ? this.tables.keys() : []);
    if (this.reloading) this.tables.clear();
    for (const items of this.staged) {
      for (const item of items) {
        const { table, op, key, row, rename } = item;
        changed.add(table);
        if (op === "clear") this.tables.delete(table);
        else if (op === "upsert" && key && row) this.rowsOf(table).set(idOf(key), row);
        else if (op === "delete" && key) this.rowsOf(table).delete(idOf(key));
        else if (op === "alter") this.alter(item);
        if (rename) onRename(table, rename);
      }
    }
    this.staged = [];
    this.received = 0;
    this.reloading = false;
    this.version = page.version ?? 0;
    return changed;
  }

  stage(items: Item[]): void {
    this.received += items.length;
    const wanted = items.filter(({ table, rename }) => rename ?? this.holds(table));
    if (wanted.length > 0) this.staged.push(wanted);
  }

  private noteTooLarge(items: Item[]): void {
    if (this.tooLarge.length === 0 && !items.some(({ tooLarge }) => tooLarge)) return;
    const rows = new Map(this.tooLarge.map((row) => [addressOf(row.table, row.key), row]));
    for (const { table, op, key, tooLarge } of items) {
      if (key && tooLarge) rows.set(addressOf(table, key), { table, key });
      else if (key) rows.delete(addressOf(table, key));
      else if (op === "clear") for (const [address, row] of rows) if (row.table === table) rows.delete(address);
    }
    if (!same([...rows.values()], this.tooLarge)) this.tooLarge = [...rows.values()];
  }

  private alter({ table, drop = [], rename = {}, set }: Item): void {
    const rows = this.rowsOf(table);
    for (const [id, row] of rows) {
      const kept = Object.keys(row).filter((column) => !drop.includes(column));
      rows.set(id, { ...renamed(pick(row, kept), rename), ...set });
    }
  }

  /** Starts again from nothing. The old rows stay readable until the new ones are all here. */
  reload(): void {
    this.token = undefined;
    this.staged = [];
    this.received = 0;
    this.tooLarge = [];
    this.reloading = true;
  }

  rowsOf(table: string): Map<string, Row> {
    let rows = this.tables.get(table);
    if (!rows) this.tables.set(table, (rows = new Map<string, Row>()));
    return rows;
  }

  get rowCount(): number {
    return [...this.tables.values()].reduce((sum, rows) => sum + rows.size, 0);
  }
}
