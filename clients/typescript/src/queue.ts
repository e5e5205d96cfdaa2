import type { Outcome, Queued } from "./events.js";
import { addressOf, keyAfter, type Failure, type Transaction } from "./model.js";
import { OwnWrites } from "./own-writes.js";

const BATCH_TRANSACTIONS = 100;
const BATCH_CHARACTERS = 500_000;

/** Local transactions, from when they are made until a pull includes them. */
export class Queue {
  constructor(
    public saved: Queued[] = [],
    public failures: readonly Failure[] = [],
    /** Made in this store and already shown, but not in the journal yet. */
    public unsaved: Transaction[] = [],
  ) {}

  get pending(): number {
    return this.saved.reduce((count, { applied }) => count + (applied ? 0 : 1), this.unsaved.length);
  }

  /**
   * The transactions to push next. One that touches the same row as an earlier one waits for the next batch: its base
   * depends on that one's outcome, and a body may not change once it has been sent.
   */
  nextBatch(): Transaction[] {
    const batch: Transaction[] = [];
    const touched = new Set<string>();
    let characters = 0;
    for (const { id, mutations, applied } of this.saved) {
      if (applied) continue;
      const rows = mutations.flatMap(({ table, key, values }) =>
        key ? [addressOf(table, key), addressOf(table, keyAfter(key, values))] : [],
      );
      characters += JSON.stringify(mutations).length;
      const full = batch.length === BATCH_TRANSACTIONS || characters > BATCH_CHARACTERS;
      if (batch.length > 0 && (full || rows.some((row) => touched.has(row)))) break;
      for (const row of rows) touched.add(row);
      batch.push({ id, mutations });
    }
    return batch;
  }

  settle(outcomes: Outcome[]): void {
    const byId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
    const own = new OwnWrites();
    this.saved = this.saved.flatMap((transaction): Queued[] => {
      // Another tab may have recorded the same answer first.
      if (transaction.applied) return [transaction];
      const outcome = byId.get(transaction.id);
      switch (outcome?.type) {
        case undefined:
          own.rebase(transaction);
          return [transaction];
        case "applied":
          own.note(transaction, outcome.rows);
          return [{ ...transaction, applied: { version: outcome.version, rows: outcome.rows } }];
        case "failed":
          this.failures = [...this.failures, { ...transaction, status: outcome.status, problem: outcome.problem }];
          return [];
        case "replaced":
          return outcome.by;
      }
    });
    for (const transaction of this.unsaved) own.rebase(transaction);
  }

  /** Forgets the applied transactions that the replica now includes. Returns whether there were any. */
  confirm(version: number): boolean {
    const before = this.saved.length;
    this.saved = this.saved.filter(({ applied }) => !applied || applied.version > version);
    return this.saved.length < before;
  }

  /** Queues applied transactions again, as a restore may have lost them. The server skips those that it still has. */
  resend(): void {
    this.saved = this.saved.map(({ id, mutations }) => ({ id, mutations }));
  }
}
