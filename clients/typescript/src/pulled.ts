import type { Item, Page } from "./events.js";
import { idOf, pick, renamed, type Row } from "./model.js";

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

  /** Returns the tables whose rows changed. */
  add(page: Page, onRename: (table: string, names: Record<string, string>) => void): Set<string> {
    this.token = page.next;
    this.staged.push(page.items);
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
    this.reloading = false;
    this.version = page.version ?? 0;
    return changed;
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
    this.reloading = true;
  }

  rowsOf(table: string): Map<string, Row> {
    let rows = this.tables.get(table);
    if (!rows) this.tables.set(table, (rows = new Map<string, Row>()));
    return rows;
  }

  get stagedCount(): number {
    return this.staged.reduce((sum, items) => sum + items.length, 0);
  }

  get rowCount(): number {
    return [...this.tables.values()].reduce((sum, rows) => sum + rows.size, 0);
  }
}
