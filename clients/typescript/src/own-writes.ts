import type { StoredRow } from "./events.js";
import {
  addressOf,
  keyAfter,
  pick,
  rowMutations,
  same,
  type RowMutation,
  type Row,
  type Transaction,
} from "./model.js";

/** The values that a mutation left in the database, with the work of defaults and triggers. */
export function storedValues(mutation: RowMutation, { row, changed }: StoredRow): Row {
  if (!row) return mutation.values ?? {};
  return mutation.op === "insert"
    ? row
    : pick(row, [...Object.keys({ ...mutation.values, ...mutation.add }), ...changed]);
}

/** Keeps a later edit from conflicting with what defaults and triggers made of the device's own earlier one. */
export class OwnWrites {
  private readonly rows = new Map<string, { sent: Row; stored: Row }>();

  note({ mutations }: Transaction, results: StoredRow[]): void {
    for (const result of results) {
      const mutation = mutations[result.mutation];
      if (!mutation || mutation.op === "call" || !mutation.key) continue;
      const address = addressOf(mutation.table, keyAfter(mutation.key, mutation.values));
      const earlier = this.rows.get(address);
      const stored = { ...earlier?.stored, ...storedValues(mutation, result) };
      // A sum holds other people's amounts too, which a later edit has not seen.
      const own = Object.keys(stored).filter((column) => !Object.hasOwn(mutation.add ?? {}, column));
      this.rows.set(address, { sent: { ...earlier?.sent, ...mutation.values }, stored: pick(stored, own) });
    }
  }

  /** Call it for the later transactions, in order. */
  rebase(transaction: Transaction): void {
    if (this.rows.size === 0) return;
    for (const mutation of rowMutations(transaction)) {
      const own = mutation.key && this.rows.get(addressOf(mutation.table, mutation.key));
      if (!own) continue;
      const { op, base = {}, values = {} } = mutation;
      const covered = Object.keys(op === "update" ? values : own.stored);
      // A value that came out of a conflict's merge is one that the later edit has not seen.
      const seen = covered.filter((column) => !Object.hasOwn(own.sent, column) || same(own.sent[column], base[column]));
      if (op !== "insert") mutation.base = { ...base, ...pick(own.stored, seen) };
      // Edits after this one build on its values instead.
      own.stored = pick(
        own.stored,
        Object.keys(own.stored).filter((column) => !covered.includes(column)),
      );
    }
  }
}
