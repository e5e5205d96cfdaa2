import { nanoid } from "nanoid/non-secure";
import type { Event, Kept } from "./events.js";
import { idAddress, type Row } from "./model.js";
import { serial } from "./serial.js";
import type { SqlParameter, SqlResult } from "./sqlite/queries.js";
import { State } from "./state.js";
import type { EventExtras, ReplicaStorage } from "./storage/replica-storage.js";
import type { Draft } from "./writes/draft.js";
import { isRecent } from "./writes/kept.js";
import { isProvisional } from "./writes/provisional.js";

/**
 * A state, kept in a storage. An event is recorded only on the state that it was decided on, and decided again if
 * another tab got there first. So tabs need no leader, and any of them may die at any moment.
 */
export class Replica {
  readonly state: State;
  closed = false;
  onChange: () => void = () => undefined;
  onErased: () => void = () => undefined;
  private readonly inTurn = serial();
  private nextSave: Promise<unknown> | undefined;
  /** Writes that have yet to read their rows from SQLite. Later ones must not pass them. */
  private waitingWrites = 0;

  constructor(readonly storage: ReplicaStorage) {
    this.state = new State(storage.tables?.holdsInMemory);
  }

  async open(): Promise<void> {
    await this.refresh();
    await this.record(({ clientId }) => (clientId ? undefined : new State().summary(nanoid())));
  }

  /** Takes in what other tabs have recorded. */
  refresh(): Promise<boolean> {
    return this.inTurn(() => this.readNewEvents());
  }

  /** Records the event that `decide` gives for the newest state, if it gives one. */
  record(decide: (state: State) => Event | undefined, extras: EventExtras = {}): Promise<boolean> {
    return this.inTurn(() => this.append(decide, extras));
  }

  /** Resolves once the write is durable. If its rows are in memory it shows now, and is saved with those made meanwhile. */
  async write(draft: Draft): Promise<void> {
    this.checkOpen();
    const needed = draft.rowsNeeded(this.state.queue.chosenKeys);
    if (this.waitingWrites > 0 || needed.some(({ table }) => !this.state.holds(table))) {
      this.waitingWrites++;
      return this.inTurn(() => this.readAndWrite(draft).finally(() => this.waitingWrites--));
    }
    if (!this.show(draft)) return;
    const saved = (this.nextSave ??= this.inTurn(() => this.saveWrites()));
    this.onChange();
    await saved;
  }

  /** Never rejects. It runs after the writes made so far. */
  query(sql: string, parameters: readonly SqlParameter[]): Promise<SqlResult> {
    return this.inTurn(async () => {
      this.checkOpen();
      if (!this.storage.tables) throw new TypeError("SQL queries need sqliteStorage with a driver.");
      // A screen may still hold a provisional key that has since been replaced.
      const { chosenKeys } = this.state.queue;
      const current = parameters.map((value) => (isProvisional(value) ? (chosenKeys[value] ?? value) : value));
      return this.storage.tables.query(sql, current as SqlParameter[]);
    }).catch((error: unknown) => ({ rows: [], error: error as Error, isCurrent: () => true }));
  }

  kept(): Promise<Kept[]> {
    return this.inTurn(async () => {
      this.checkOpen();
      return ((await this.storage.tables?.kept()) ?? this.state.queue.kept).filter(isRecent);
    });
  }

  tidy(): Promise<void> {
    return this.inTurn(async () => {
      if (!this.closed) await this.storage.tidy(this.state);
    });
  }

  erase(): Promise<void> {
    return this.inTurn(async () => {
      await this.append(() => ({ type: "erase" }), {});
      // In the same turn, or a write or a push's answer that is waiting for its own would put rows back.
      await this.shut();
    });
  }

  /** Waits for the writes made so far to be saved. */
  close(): Promise<void> {
    return this.inTurn(() => this.shut());
  }

  private async readAndWrite(draft: Draft): Promise<void> {
    await this.readNewEvents();
    this.checkOpen();
    const needed = draft.rowsNeeded(this.state.queue.chosenKeys).filter(({ table }) => !this.state.holds(table));
    if (this.show(draft, await this.storage.tables?.find(needed))) await this.saveWrites();
  }

  /** False if the draft changes nothing. */
  private show(draft: Draft, found?: Map<string, Row | undefined>): boolean {
    const { state } = this;
    const mutations = draft.mutations((table, id) =>
      state.holds(table) ? state.get(table, id) : found?.get(idAddress(table, id)),
    );
    if (mutations.length > 0) state.show({ id: nanoid(), mutations });
    return mutations.length > 0;
  }

  private async saveWrites(): Promise<void> {
    const ids = this.state.queue.unsaved.map(({ id }) => id);
    this.nextSave = undefined;
    try {
      await this.append(({ queue }) => {
        if (queue.unsaved[0]?.id !== ids[0] || ids.length === 0) {
          throw new Error("The write was undone, because an earlier one could not be saved.");
        }
        return { type: "write", transactions: queue.unsaved.slice(0, ids.length) };
      }, {});
    } catch (error) {
      // Later writes go too: they were made on top of these.
      this.state.withdrawUnsaved();
      this.nextSave = undefined;
      this.onChange();
      throw error;
    }
  }

  private async append(decide: (state: State) => Event | undefined, extras: EventExtras): Promise<boolean> {
    for (;;) {
      this.checkOpen();
      const event = decide(this.state);
      if (!event) return false;
      const recorded = await this.storage.append(event, extras);
      if (recorded) {
        for (const each of recorded) this.state.apply(each);
        if (this.storage.tables) this.state.queue.kept.splice(0, this.state.queue.kept.length - 1);
        this.onChange();
        return true;
      }
      if (!(await this.readNewEvents())) throw new Error("The replica's storage was cleared. Open the store again.");
    }
  }

  private async readNewEvents(): Promise<boolean> {
    if (this.closed) return false;
    const events = await this.storage.read();
    const { clientId } = this.state;
    for (const event of events) this.state.apply(event);
    if (clientId && this.state.clientId !== clientId) {
      this.state.apply({ type: "erase" });
      this.onErased();
      await this.shut();
    }
    if (events.length > 0) this.onChange();
    return events.length > 0;
  }

  private async shut(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    await this.storage.close();
  }

  private checkOpen(): void {
    if (this.closed) throw new Error("The store is closed.");
  }
}
