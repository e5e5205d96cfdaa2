import { awaitsKeyOf, insertedBy, mayName, valuesIn } from "./dependents.js";
import type { Outcome, Queued, StoredRow } from "./events.js";
import {
  addressOf,
  keyAfter,
  mapValues,
  rowMutations,
  textOf,
  type Failure,
  type RowName,
  type Transaction,
} from "./model.js";
import { OwnWrites } from "./own-writes.js";
import { chosenKeys, withKeys, type ChosenKeys } from "./provisional.js";

const BATCH_TRANSACTIONS = 100;
const BATCH_CHARACTERS = 500_000;
/** A screen may hold a provisional key for a while after its row got a real one. */
const REMEMBERED_KEYS = 1000;

/** Local transactions, from when they are made until a pull includes them. */
export class Queue {
  constructor(
    public saved: Queued[] = [],
    public failures: readonly Failure[] = [],
    /** Made in this store and already shown, but not in the journal yet. */
    public unsaved: Queued[] = [],
    public chosenKeys: ChosenKeys = {},
  ) {}

  get pending(): number {
    return this.saved.reduce((count, { applied }) => count + (applied ? 0 : 1), this.unsaved.length);
  }

  /** The saved transactions that the server has not answered for, oldest first. */
  get unanswered(): Queued[] {
    return this.saved.filter(({ applied }) => !applied);
  }

  /**
   * The transactions to push next. One that touches the same row as an earlier one, or may refer to a row that an
   * earlier one inserts, waits for the next batch: it depends on that one's outcome, and a body may not change once it
   * has been sent.
   */
  nextBatch(): Queued[] {
    const batch: Queued[] = [];
    const touched = new Set<string>();
    const inserted: RowName[] = [];
    let characters = 0;
    for (const transaction of this.saved) {
      if (transaction.applied) continue;
      const rows = rowMutations(transaction).flatMap(({ table, key, values }) =>
        key ? [addressOf(table, key), addressOf(table, keyAfter(key, values))] : [],
      );
      characters += JSON.stringify(transaction.mutations).length;
      const full = batch.length === BATCH_TRANSACTIONS || characters > BATCH_CHARACTERS;
      const values = valuesIn(transaction);
      const waits =
        rows.some((row) => touched.has(row)) ||
        inserted.some((row) => mayName(values, row) || awaitsKeyOf(values, row));
      if (batch.length > 0 && (full || waits)) break;
      for (const row of rows) touched.add(row);
      for (const row of [...insertedBy(transaction), ...(transaction.insertedBefore ?? [])]) inserted.push(row);
      batch.push(transaction);
    }
    return batch;
  }

  settle(outcomes: Outcome[]): void {
    const byId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
    const own = new OwnWrites();
    const chosen: ChosenKeys = {};
    let lost: RowName[] = [];

    const carryOver = (transaction: Queued) => {
      transaction.mutations = transaction.mutations.map((mutation) => withKeys(mutation, chosen));
      own.rebase(transaction);
      if (lost.length === 0) return;
      const values = valuesIn(transaction);
      const lacks = lost.filter((row) => mayName(values, row));
      if (lacks.length > 0) transaction.lacks = [...(transaction.lacks ?? []), ...lacks];
      // What comes after a second insert of that key builds on that one.
      lost = without(lost, insertedBy(transaction));
    };

    this.saved = this.saved.flatMap((transaction): Queued[] => {
      // Another tab may have recorded the same answer first.
      if (transaction.applied) return [transaction];
      const { id, mutations, insertedBefore = [] } = transaction;
      const outcome = byId.get(id);
      switch (outcome?.type) {
        case undefined:
          carryOver(transaction);
          return [transaction];
        case "applied": {
          const keys = chosenKeys(transaction, outcome.rows);
          Object.assign(chosen, keys);
          own.note({ id, mutations: mutations.map((mutation) => withKeys(mutation, keys)) }, outcome.rows);
          lost = [...lost, ...without(insertedBefore, storedInserts(transaction, outcome.rows))];
          return [{ ...transaction, applied: { version: outcome.version, rows: outcome.rows } }];
        }
        case "failed":
          this.failures = [...this.failures, { id, mutations, status: outcome.status, problem: outcome.problem }];
          lost = [...lost, ...insertedBy(transaction), ...insertedBefore];
          return [];
        case "replaced":
          lost = [...lost, ...without(insertedBy(transaction), outcome.by.flatMap(insertedBy)), ...insertedBefore];
          return outcome.by;
      }
    });
    this.unsaved.forEach(carryOver);
    this.chosenKeys = Object.fromEntries(Object.entries({ ...this.chosenKeys, ...chosen }).slice(-REMEMBERED_KEYS));
  }

  /** The server understands former names, so only what is shown has to follow a rename. */
  rename(table: string, names: Record<string, string>): void {
    for (const transaction of [...this.saved, ...this.unsaved]) {
      if (!rowMutations(transaction).some((mutation) => mutation.table === table)) continue;
      const earlier = mapValues(transaction.renames?.[table] ?? {}, (name) => names[textOf(name)] ?? name);
      transaction.renames = { ...transaction.renames, [table]: { ...names, ...(earlier as typeof names) } };
    }
  }

  /** Forgets the applied transactions that the replica now includes. Returns whether there were any. */
  confirm(version: number): boolean {
    const before = this.saved.length;
    this.saved = this.saved.filter(({ applied }) => !applied || applied.version > version);
    return this.saved.length < before;
  }

  /** Queues applied transactions again, as a restore may have lost them. The server skips those that it still has. */
  resend(): void {
    this.saved = this.saved.map(({ applied, ...transaction }) =>
      applied ? { ...transaction, insertedBefore: storedInserts(transaction, applied.rows) } : transaction,
    );
  }
}

function storedInserts({ mutations }: Transaction, rows: StoredRow[]): RowName[] {
  return rows.flatMap(({ mutation: index, key }) => {
    const mutation = mutations[index];
    return mutation?.op === "insert" ? [{ table: mutation.table, key }] : [];
  });
}

function without(rows: RowName[], others: RowName[]): RowName[] {
  const addresses = new Set(others.map(({ table, key }) => addressOf(table, key)));
  return rows.filter(({ table, key }) => !addresses.has(addressOf(table, key)));
}
