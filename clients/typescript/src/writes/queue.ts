import { conflictProblem } from "../api.js";
import type { Kept, Outcome, Queued, Restore } from "../events.js";
import { addressOf, keyAfter, mapValues, pick, rowMutations, textOf, type Failure, type RowName } from "../model.js";
import { awaitsKeyOf, insertedBy, mayName, valuesIn } from "./dependents.js";
import { FormerKeys } from "./former-keys.js";
import { isRecent } from "./kept.js";
import { OwnWrites } from "./own-writes.js";
import { chosenKeys, withKeys, type ChosenKeys } from "./provisional.js";

export const BATCH_TRANSACTIONS = 100;
const BATCH_CHARACTERS = 500_000;
/** A screen may hold a provisional key for a while after its row got a real one. */
const REMEMBERED_KEYS = 1000;
const UNREADABLE = conflictProblem("It applied to another database, and cannot be pushed to this one.");

/**
 * Local transactions, from when they are made until a pull includes them. One that changes is replaced by a new object,
 * which is how a storage knows what to write.
 */
export class Queue {
  constructor(
    public saved: Queued[] = [],
    public failures: readonly Failure[] = [],
    /** Made in this store and already shown, but not in the journal yet. */
    public unsaved: Queued[] = [],
    public chosenKeys: ChosenKeys = {},
    /** Oldest first. Under SQLite only the newest is here, and the others are in the file. */
    public kept: Kept[] = [],
  ) {}

  /** The newest transaction that has applied. A push depends on it, and so is skipped after a restore that undid it. */
  get lastApplied(): string | undefined {
    return (this.answered.at(-1) ?? this.kept.slice(-1).find(isRecent))?.id;
  }

  /**
   * The applied transactions that no pull has included, as they applied. Old ones are left out: the server forgets
   * receipts in time, so they would pass for undone and apply twice.
   */
  get answered(): Queued[] {
    return asApplied(this.saved.filter(({ applied }) => applied && (!applied.kept || isRecent(applied.kept))));
  }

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
      for (const row of insertedBy(transaction)) inserted.push(row);
      batch.push(transaction);
    }
    return batch;
  }

  settle(outcomes: Outcome[]): void {
    const byId = new Map(outcomes.map((outcome) => [outcome.id, outcome]));
    const own = new OwnWrites();
    const chosen: ChosenKeys = {};
    let lost: RowName[] = [];

    const carryOver = (earlier: Queued): Queued => {
      let transaction = withChosenKeys(earlier, chosen);
      const mutations = transaction.mutations.map((mutation) => own.rebase(mutation));
      if (differ(mutations, transaction.mutations)) transaction = { ...transaction, mutations };
      if (lost.length === 0) return transaction;
      const values = valuesIn(transaction);
      const lacks = lost.filter((row) => mayName(values, row) || awaitsKeyOf(values, row));
      // What comes after a second insert of that key builds on that one.
      lost = without(lost, insertedBy(transaction));
      return lacks.length > 0 ? { ...transaction, lacks: [...(transaction.lacks ?? []), ...lacks] } : transaction;
    };

    this.saved = this.saved.flatMap((transaction): Queued[] => {
      // Another tab may have recorded the same answer first.
      if (transaction.applied) return [transaction];
      const { id, mutations } = transaction;
      const outcome = byId.get(id);
      switch (outcome?.type) {
        case undefined:
          return [carryOver(transaction)];
        case "applied": {
          const { version, rows, kept } = outcome;
          const keys = chosenKeys(transaction, rows);
          Object.assign(chosen, keys);
          own.note({ id, mutations: mutations.map((mutation) => withKeys(mutation, keys)) }, rows);
          return [{ ...transaction, applied: { version, rows, kept } }];
        }
        case "failed":
          this.failures = [...this.failures, { id, mutations, status: outcome.status, problem: outcome.problem }];
          lost = [...lost, ...insertedBy(transaction)];
          return [];
        case "replaced":
          lost = [...lost, ...without(insertedBy(transaction), outcome.by.flatMap(insertedBy))];
          return outcome.by;
      }
    });
    this.unsaved = this.unsaved.map(carryOver);
    if (Object.keys(chosen).length === 0) return;
    this.chosenKeys = Object.fromEntries(Object.entries({ ...this.chosenKeys, ...chosen }).slice(-REMEMBERED_KEYS));
  }

  /** The server understands former names, so only what is shown has to follow a rename. */
  rename(table: string, names: Record<string, string>): void {
    const follow = (transaction: Queued): Queued => {
      if (!rowMutations(transaction).some((mutation) => mutation.table === table)) return transaction;
      const earlier = mapValues(transaction.renames?.[table] ?? {}, (name) => names[textOf(name)] ?? name);
      return {
        ...transaction,
        renames: { ...transaction.renames, [table]: { ...names, ...(earlier as typeof names) } },
      };
    };
    this.saved = this.saved.map(follow);
    this.unsaved = this.unsaved.map(follow);
  }

  /** Takes out the applied transactions that the replica now includes. Returns whether there were any. */
  confirm(version: number): boolean {
    const included = ({ applied }: Queued) => applied !== undefined && applied.version <= version;
    if (!this.saved.some(included)) return false;
    for (const { applied } of asApplied(this.saved.filter(included))) if (applied?.kept) this.kept.push(applied.kept);
    this.saved = this.saved.filter((transaction) => !included(transaction));
    return true;
  }

  /** Puts what a restore has undone before the unanswered transactions. */
  requeue({ undone, unreadable, description }: Restore): void {
    const ids = new Set([...undone.map(({ id }) => id), ...unreadable]);
    const others = this.saved.filter(({ id }) => !ids.has(id));
    const former = new FormerKeys(description);
    const again = [...undone, ...others.filter(({ applied }) => !applied)].map((queued) => former.takeBack(queued));
    this.saved = [...others.filter(({ applied }) => applied), ...again];
    this.unsaved = this.unsaved.map((queued) => former.takeBack(queued));
    this.kept = this.kept.filter(({ id }) => !ids.has(id));
    this.chosenKeys = pick(
      this.chosenKeys,
      Object.keys(this.chosenKeys).filter((provisional) => !former.provisional.has(provisional)),
    );
    const lost = unreadable.map((id): Failure => ({ id, mutations: [], status: "rejected", problem: UNREADABLE }));
    if (lost.length > 0) this.failures = [...this.failures, ...lost];
  }
}

/** The same object if it holds none of those keys. */
export function withChosenKeys(transaction: Queued, chosen: ChosenKeys): Queued {
  const mutations = transaction.mutations.map((mutation) => withKeys(mutation, chosen));
  const { assumes = {} } = transaction;
  const [assumed, decided] = [Object.keys(assumes), (provisional: string) => provisional in chosen];
  if (!assumed.some(decided))
    return differ(mutations, transaction.mutations) ? { ...transaction, mutations } : transaction;
  const wrong = assumed.some((name) => decided(name) && textOf(chosen[name]) !== textOf(assumes[name]));
  const open = assumed.filter((name) => !decided(name));
  return { ...transaction, mutations, assumes: pick(assumes, open), outdated: wrong || transaction.outdated };
}

/** The queue's order will not do: what replaces a conflict takes its place, and applies after the rest of its batch. */
function asApplied(transactions: Queued[]): Queued[] {
  return transactions.sort((left, right) => (left.applied?.version ?? 0) - (right.applied?.version ?? 0));
}

function differ<Item>(left: Item[], right: Item[]): boolean {
  return left.some((item, index) => item !== right[index]);
}

function without(rows: RowName[], others: RowName[]): RowName[] {
  const addresses = new Set(others.map(({ table, key }) => addressOf(table, key)));
  return rows.filter(({ table, key }) => !addresses.has(addressOf(table, key)));
}
