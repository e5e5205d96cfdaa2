import type { Event, Snapshot } from "./events.js";
import { rowMutations, type Row, type Transaction } from "./model.js";
import { Overlay } from "./overlay.js";
import { Pulled } from "./pulled.js";
import { Queue } from "./queue.js";

const ROWS_PER_EVENT = 2000;

/** What the journal's events add up to, and the rows that a reader sees: the pulled ones under the queued writes. */
export class State {
  clientId: string | undefined;
  pulled = new Pulled();
  queue = new Queue();
  /** As JSON. They belong to the replica, since its tabs share one copy of the rows. */
  params: string | undefined;
  /** Both are built on demand, and kept while they hold, so that an unchanged read returns the same object. */
  private overlay: Overlay | undefined;
  private readonly lists = new Map<string, readonly Row[]>();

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
        for (const [id, row] of event.rows) rows.set(id, row);
        break;
      }
      case "staged":
        this.pulled.staged.push(event.items);
        break;
      case "page":
        for (const table of this.pulled.add(event.page, (table, names) => this.queue.rename(table, names))) {
          if (this.overlay?.tables.has(table)) this.forgetOverlay();
          this.lists.delete(table);
        }
        this.confirm();
        break;
      case "reload":
        this.pulled.reload();
        if (event.resend) this.queue.resend();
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
        throw new Error("This replica was written by a newer version of the library. Update the app.");
    }
  }

  /** The fewest events that give this state. */
  *snapshot(clientId: string): Generator<Event> {
    const { token, version, reloading, tables, staged } = this.pulled;
    const { saved, failures, chosenKeys } = this.queue;
    const { params } = this;
    yield {
      type: "snapshot",
      clientId,
      token,
      version,
      reloading,
      queue: saved,
      failures: [...failures],
      chosenKeys,
      params,
    };
    for (const [table, rows] of tables) {
      const all = [...rows];
      for (let start = 0; start < all.length; start += ROWS_PER_EVENT) {
        yield { type: "rows", table, rows: all.slice(start, start + ROWS_PER_EVENT) };
      }
    }
    for (const items of staged) yield { type: "staged", items };
  }

  private restore({
    clientId,
    token,
    version,
    reloading,
    queue,
    failures,
    chosenKeys,
    params,
  }: Partial<Snapshot>): void {
    this.params = params;
    this.clientId = clientId;
    this.pulled = Object.assign(new Pulled(), { token, version, reloading });
    this.queue = new Queue(queue, failures, this.queue.unsaved, chosenKeys);
    this.overlay = undefined;
    this.lists.clear();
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
