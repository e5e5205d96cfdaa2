import type { Description, Queued, StoredRow } from "../events.js";
import { mapRows, textOf, type Mutation, type Row } from "../model.js";
import { isProvisional } from "./provisional.js";

/** Keys that the database made before a restore. It may since have given them to strangers, so they turn provisional. */
export class FormerKeys {
  readonly provisional = new Set<string>();
  /** By a former value's text: where the database made it, and the provisional value that it replaced. */
  private readonly made = new Map<string, { table: string; column: string; provisional: string }[]>();

  constructor(private readonly description: Description) {}

  /** The transaction as it must be pushed now. Call it for each, in order. */
  takeBack({ applied, ...transaction }: Queued): Queued {
    const assumes = { ...transaction.assumes };
    const mutations = transaction.mutations.map((mutation) => {
      if (mutation.op !== "call") return mapRows(mutation, (row) => this.withProvisional(mutation.table, row));
      // Nothing says which argument is a key, so the call stays as it is, and runs only if the key comes out the same.
      for (const value of Object.values(mutation.args)) {
        for (const { provisional } of this.made.get(textOf(value)) ?? []) assumes[provisional] = value;
      }
      return mutation;
    });
    for (const stored of applied?.rows ?? []) this.note(transaction.mutations[stored.mutation], stored);
    return { ...transaction, mutations, assumes };
  }

  private note(mutation: Mutation | undefined, stored: StoredRow): void {
    if (mutation?.op !== "insert") return;
    for (const [column, provisional] of Object.entries(mutation.key ?? {})) {
      if (!isProvisional(provisional) || this.provisional.has(provisional)) continue;
      const former = textOf(stored.key[column]);
      this.made.set(former, [...(this.made.get(former) ?? []), { table: mutation.table, column, provisional }]);
      this.provisional.add(provisional);
    }
  }

  private withProvisional(table: string, row: Row): Row {
    const entries = Object.entries(row).map(([column, value]): [string, unknown] => {
      const made = this.made.get(textOf(value))?.find((source) => this.holds(table, column, source, new Set()));
      return [column, made?.provisional ?? value];
    });
    return Object.fromEntries(entries);
  }

  /** Whether the column is that source, or refers to it through any number of foreign keys. */
  private holds(table: string, column: string, source: { table: string; column: string }, seen: Set<object>): boolean {
    if (table === source.table && column === source.column) return true;
    const references = this.description.find((described) => described.table === table)?.references ?? [];
    return references.some((reference) => {
      const target = reference.key[reference.columns.indexOf(column)];
      return target && !seen.has(reference) && this.holds(reference.table, target, source, seen.add(reference));
    });
  }
}
