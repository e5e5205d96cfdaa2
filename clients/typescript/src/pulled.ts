import type { Item, Page } from "./events.js";
import { idOf, type Row } from "./model.js";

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
  add(page: Page): Set<string> {
    this.token = page.next;
    this.staged.push(page.items);
    if (page.hasMore) return new Set();

    const changed = new Set(this.reloading ? this.tables.keys() : []);
    if (this.reloading) this.tables.clear();
    for (const items of this.staged) {
      for (const { table, op, key, row } of items) {
        changed.add(table);
        if (op === "clear") this.tables.delete(table);
        else if (op === "upsert" && key && row) this.rowsOf(table).set(idOf(key), row);
        else if (op === "delete" && key) this.rowsOf(table).delete(idOf(key));
      }
    }
    this.staged = [];
    this.reloading = false;
    this.version = page.version ?? 0;
    return changed;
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
