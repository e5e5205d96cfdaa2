import type { StoredRow } from "../events.js";
import {
  addressOf,
  keyAfter,
  pick,
  type Mutation,
  same,
  type RowMutation,
  type Row,
  type Transaction,
} from "../model.js";

/**
 * The values that a mutation left in the database, with the work of defaults and triggers. Sums are left out: they hold
 * other people's amounts too, which the device has not seen.
 */
export function storedValues({ op, values = {}, add = {} }: RowMutation, { row, changed }: StoredRow): Row {
  if (!row) return values;
  const written = [...Object.keys(values), ...changed].filter((column) => !Object.hasOwn(add, column));
  return op === "insert" ? row : pick(row, written);
}

/**
 * Those of an answer's values that may join a row of the device's. If that row has a column which the answer's lacks, it
 * may have been renamed since the last pull, and the server refuses a base that has a column under both names.
 */
export function fitting(values: Row, answered: Row, known: Row): Row {
  const names = Object.keys(known);
  return names.every((name) => Object.hasOwn(answered, name)) ? values : pick(values, names);
}

/** Keeps a later edit from conflicting with what defaults and triggers made of the device's own earlier one. */
export class OwnWrites {
  private readonly rows = new Map<string, { sent: Row; stored: Row; answered: Row }>();

  note({ mutations }: Transaction, results: StoredRow[]): void {
    for (const result of results) {
      const mutation = mutations[result.mutation];
      if (!mutation || mutation.op === "call" || !mutation.key) continue;
      const address = addressOf(mutation.table, keyAfter(mutation.key, mutation.values));
      const earlier = this.rows.get(address);
      const stored = { ...earlier?.stored, ...storedValues(mutation, result) };
      const own = Object.keys(stored).filter((column) => !Object.hasOwn(mutation.add ?? {}, column));
      const sent = { ...earlier?.sent, ...mutation.values };
      this.rows.set(address, { sent, stored: pick(stored, own), answered: result.row ?? stored });
    }
  }

  /** Call it for the mutations of later transactions, in order. */
  rebase(mutation: Mutation): Mutation {
    if (mutation.op === "call") return mutation;
    const own = mutation.key && this.rows.get(addressOf(mutation.table, mutation.key));
    if (!own) return mutation;
    const { op, base = {}, values = {} } = mutation;
    const covered = Object.keys(op === "update" ? values : fitting(own.stored, own.answered, base));
    // A value that came out of a conflict's merge is one that the later edit has not seen.
    const seen = covered.filter((column) => !Object.hasOwn(own.sent, column) || same(own.sent[column], base[column]));
    const rebased = op === "insert" ? mutation : { ...mutation, base: { ...base, ...pick(own.stored, seen) } };
    // Edits after this one build on its values instead.
    own.stored = pick(
      own.stored,
      Object.keys(own.stored).filter((column) => !covered.includes(column)),
    );
    return rebased;
  }
}
