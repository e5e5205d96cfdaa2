import type { Event, Snapshot } from "./events.js";
import { rowMutations, type Row, type Transaction } from "./model.js";
import { Overlay } from "./writes/overlay.js";
import { Pulled } from "./pulled.js";
import { StorageError } from "./storage/storage-error.js";
import { isRecent } from "./writes/kept.js";
import { Queue, withChosenKeys } from "./writes/queue.js";

const ROWS_PER_EVENT = 2000;

/** What the journal's events add up to, and the rows that a reader sees: the pulled ones under the queued writes. */
export class State {
  clientId: string | undefined;
  pulled: Pulled;
  queue = new Queue();
  /** As JSON. They belong to the replica, since its tabs share one copy of the rows. */
  params: string | undefined;
  /** Both are built on demand, and kept while they hold, so that an unchanged read returns the same object. */
  private overlay: Overlay | undefined;
  private readonly lists = new Map<string, readonly Row[]>();

  /** `holds` says which tables' rows are kept in memory. */
  constructor(readonly holds: (table: string) => boolean = () => true) {
    this.pulled = new Pulled(holds);
  }

  get(table: string, id: string): Row | undefined {
    return this.localChanges().get(table, id);
  }

  rows(table: string): readonly Row[] {
    let list = this.lists.get(table);
    if (!list) {
      const pulled = this.pulled.rowsOf(table);
      const local = this.localChanges().tables.get(table);
      const rows: Row[] = [];
      for (const [id, row] of pulled) {
        const shown = local?.has(id) ? local.get(id) : row;
        if (shown) rows.push(shown);
      }
      for (const [id, row] of local ?? []) if (row && !pulled.has(id)) rows.push(row);
      this.lists.set(table, (list = rows));
    }
    return list;
  }

  /** Shows a transaction ahead of its `write` event. */
  show(transaction: Transaction): void {
    this.queue.unsaved.push(transaction);
    this.overlay?.add(transaction);
    for (const { table } of rowMutations(transaction)) this.lists.delete(table);
  }

  /** Takes back what could not be saved. */
  withdrawUnsaved(): void {
    this.queue.unsaved = [];
    this.forgetOverlay();
  }

  apply(event: Event): void {
    switch (event.type) {
      case "snapshot":
        this.restore(event);
        break;
      case "erase":
        this.withdrawUnsaved();
        this.restore({ reloading: true, queue: [], failures: [] });
        break;
      case "rows": {
        const rows = this.pulled.rowsOf(event.table);
        if (event.whole) rows.clear();
        for (const [id, row] of event.rows) rows.set(id, row);
        this.forgetRowsOf(event.table);
        break;
      }
      case "staged":
        this.pulled.stage(event.items);
        break;
      case "page":
        if (event.restore) this.queue.requeue(event.restore);
        for (const table of this.pulled.add(event.page, (table, names) => this.queue.rename(table, names))) {
          this.forgetRowsOf(table);
        }
        if (event.restore) this.forgetOverlay();
        this.confirm();
        break;
      case "reload":
        this.pulled.reload();
        if (event.resend) this.queue.saved = this.queue.saved.map((queued) => ({ ...queued, applied: undefined }));
        this.forgetOverlay();
        break;
      case "write":
        this.save(event.transactions);
        break;
      case "outcomes":
        this.queue.settle(event.outcomes);
        this.forgetOverlay();
        this.confirm();
        break;
      case "params":
        this.params = event.params;
        break;
      case "dismiss":
        this.queue.failures = this.queue.failures.filter(({ id }) => id !== event.id);
        break;
      default:
        throw new StorageError("newer");
    }
  }

  /** Everything but the rows. */
  summary(clientId: string): Snapshot {
    const { token, version, reloading, tooLarge } = this.pulled;
    const { saved, failures, chosenKeys, kept } = this.queue;
    const lists = { queue: saved, failures, kept: kept.filter(isRecent), tooLarge };
    return { type: "snapshot", clientId, token, version, reloading, chosenKeys, params: this.params, ...lists };
  }

  /** The fewest events that give this state. */
  *snapshot(clientId: string): Generator<Event> {
    const { tables, staged } = this.pulled;
    yield this.summary(clientId);
    for (const [table, rows] of tables) {
      const all = [...rows];
      for (let start = 0; start < all.length; start += ROWS_PER_EVENT) {
        yield { type: "rows", table, rows: all.slice(start, start + ROWS_PER_EVENT) };
      }
    }
    for (const items of staged) yield { type: "staged", items };
  }

  private restore(snapshot: Partial<Snapshot>): void {
    const { clientId, params, token, version, reloading, tooLarge = [], fromTables } = snapshot;
    const { queue = [], failures, chosenKeys = {}, kept = [] } = snapshot;
    this.params = params;
    this.clientId = clientId;
    if (!fromTables) {
      this.pulled = new Pulled(this.holds);
      this.lists.clear();
    }
    Object.assign(this.pulled, { token, version, reloading, tooLarge }, fromTables);
    const unsaved = this.queue.unsaved.map((transaction) => withChosenKeys(transaction, chosenKeys));
    // The lists are copied because they grow in place, and SQLite applies the same event to a state of its own.
    this.queue = new Queue([...queue], failures, unsaved, chosenKeys, [...kept]);
    this.forgetOverlay();
  }

  private forgetRowsOf(table: string): void {
    if (this.overlay?.tables.has(table)) this.forgetOverlay();
    this.lists.delete(table);
  }

  private save(transactions: Transaction[]): void {
    for (const transaction of transactions) this.queue.saved.push(transaction);
    if (this.queue.unsaved[0]?.id === transactions[0]?.id) {
      this.queue.unsaved.splice(0, transactions.length);
    } else {
      this.forgetOverlay();
      for (const { table } of transactions.flatMap(rowMutations)) this.lists.delete(table);
    }
  }

  private confirm(): void {
    // During a reload the version is that of the old rows, perhaps from a history that was lost.
    const { reloading, version = 0 } = this.pulled;
    if (!reloading && this.queue.confirm(version)) this.forgetOverlay();
  }

  private localChanges(): Overlay {
    if (!this.overlay) {
      this.overlay = new Overlay((table, id) => this.pulled.tables.get(table)?.get(id));
      for (const transaction of [...this.queue.saved, ...this.queue.unsaved]) this.overlay.add(transaction);
    }
    return this.overlay;
  }

  private forgetOverlay(): void {
    for (const table of this.overlay?.tables.keys() ?? []) this.lists.delete(table);
    this.overlay = undefined;
    // With no overlay there is no record of which lists it touched, so one is built again before any list is kept.
    if (this.lists.size > 0) for (const table of this.localChanges().tables.keys()) this.lists.delete(table);
  }
}
