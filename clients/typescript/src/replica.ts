import { nanoid } from "nanoid/non-secure";
import type { Event } from "./events.js";
import type { Transaction } from "./model.js";
import { serial } from "./serial.js";
import { State } from "./state.js";
import type { Journal } from "./storage/storage.js";

/** Reading an entry costs about as much as reading this many rows. */
const ENTRY_WEIGHT = 20;
const MIN_WEIGHT_TO_COMPACT = 5000;

/**
 * A state, kept in a journal. An event is appended only at the position that it was decided at, and decided again if
 * another tab got there first. So tabs need no leader, and any of them may die at any moment.
 */
export class Replica {
  readonly state = new State();
  onChange: () => void = () => undefined;
  onErased: () => void = () => undefined;
  private position = 0;
  /** The journal's size, in rows. */
  private weight = 0;
  private closed = false;
  private readonly inTurn = serial();
  private nextSave: Promise<unknown> | undefined;

  constructor(readonly journal: Journal) {}

  async open(): Promise<void> {
    await this.refresh();
    await this.record(({ clientId }) => (clientId ? undefined : [...new State().snapshot(nanoid())][0]));
  }

  /** Takes in what other tabs have recorded. */
  refresh(): Promise<boolean> {
    return this.inTurn(() => this.readNewEntries());
  }

  /** Records the event that `decide` gives for the newest state, if it gives one. `text` is its JSON, if at hand. */
  record(decide: (state: State) => Event | undefined, text?: string): Promise<boolean> {
    return this.inTurn(() => this.append(decide, text));
  }

  /** Shows the transaction now, and resolves once it is durable. Those made meanwhile are saved together. */
  async write(transaction: Transaction): Promise<void> {
    this.checkOpen();
    this.state.show(transaction);
    const saved = (this.nextSave ??= this.inTurn(() => this.saveWrites()));
    this.onChange();
    await saved;
  }

  /** Rewrites the journal once it is twice the size of what it describes, which keeps the cost per change constant. */
  compact(): Promise<void> {
    return this.inTurn(async () => {
      const { clientId, pulled, queue } = this.state;
      const needed = pulled.rowCount + pulled.stagedCount + queue.saved.length * ENTRY_WEIGHT;
      if (this.closed || !clientId || this.weight < 2 * needed + MIN_WEIGHT_TO_COMPACT) return;
      const texts = Array.from(this.state.snapshot(clientId), (event) => JSON.stringify(event));
      const replaced = this.position;
      if (!(await this.journal.append(replaced, texts))) return;
      this.position += texts.length;
      this.weight = needed;
      await this.journal.trim(replaced);
    });
  }

  erase(): Promise<void> {
    return this.inTurn(async () => {
      await this.append(() => ({ type: "erase" }));
      await this.journal.trim(this.position - 1);
      // In the same turn, or a write or a push's answer that is waiting for its own would put rows back.
      this.shut();
    });
  }

  /** Waits for the writes made so far to be saved. */
  close(): Promise<void> {
    return this.inTurn(() => {
      this.shut();
      return Promise.resolve();
    });
  }

  private async saveWrites(): Promise<void> {
    const transactions = [...this.state.queue.unsaved];
    this.nextSave = undefined;
    try {
      await this.append(({ queue }) => {
        if (queue.unsaved[0] !== transactions[0] || transactions.length === 0) {
          throw new Error("The write was undone, because an earlier one could not be saved.");
        }
        return { type: "write", transactions };
      });
    } catch (error) {
      // Later writes go too: they were made on top of these.
      this.state.withdrawUnsaved();
      this.nextSave = undefined;
      this.onChange();
      throw error;
    }
  }

  private async append(decide: (state: State) => Event | undefined, text?: string): Promise<boolean> {
    for (;;) {
      this.checkOpen();
      const event = decide(this.state);
      if (!event) return false;
      if (await this.journal.append(this.position, [text ?? JSON.stringify(event)])) {
        this.apply(event, this.position + 1);
        this.onChange();
        return true;
      }
      if (!(await this.readNewEntries())) throw new Error("The replica's storage was cleared. Open the store again.");
    }
  }

  private async readNewEntries(): Promise<boolean> {
    if (this.closed) return false;
    const entries = await this.journal.read(this.position);
    const { clientId } = this.state;
    for (const { position, text } of entries) this.apply(JSON.parse(text) as Event, position);
    if (clientId && this.state.clientId !== clientId) {
      this.state.apply({ type: "erase" });
      this.shut();
      this.onErased();
    }
    if (entries.length > 0) this.onChange();
    return entries.length > 0;
  }

  private apply(event: Event, position: number): void {
    this.state.apply(event);
    this.position = position;
    if (event.type === "snapshot") this.weight = 0;
    this.weight += ENTRY_WEIGHT + rowsIn(event);
  }

  private shut(): void {
    if (!this.closed) this.journal.close?.();
    this.closed = true;
  }

  private checkOpen(): void {
    if (this.closed) throw new Error("The store is closed.");
  }
}

function rowsIn(event: Event): number {
  if (event.type === "page") return event.page.items.length;
  if (event.type === "staged") return event.items.length;
  if (event.type === "write") return event.transactions.length;
  return event.type === "rows" ? event.rows.length : 0;
}
