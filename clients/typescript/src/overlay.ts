import type { Queued } from "./events.js";
import { idOf, keyAfter, type Mutation, type Row } from "./model.js";
import { storedValues } from "./own-writes.js";

type Lookup = (table: string, id: string) => Row | undefined;

/** Local changes, laid over other rows. */
export class Overlay {
  /** By table and id. Undefined stands for a deleted row. */
  readonly tables = new Map<string, Map<string, Row | undefined>>();

  constructor(private readonly below: Lookup) {}

  get(table: string, id: string): Row | undefined {
    const rows = this.tables.get(table);
    return rows?.has(id) ? rows.get(id) : this.below(table, id);
  }

  add({ id, mutations, applied }: Queued): void {
    const results = new Map(applied?.rows.map((stored) => [stored.mutation, stored]));
    mutations.forEach((mutation, index) => {
      const stored = results.get(index);
      if (stored) {
        const key = (mutation.op === "insert" ? stored.key : undefined) ?? mutation.key;
        mutation = { ...mutation, key, values: storedValues(mutation, stored) };
      }
      this.apply(mutation, `\0${id}.${index}`);
    });
  }

  /** `provisionalId` files an inserted row that has no key yet. */
  apply({ table, op, key, values }: Mutation, provisionalId: string): void {
    let rows = this.tables.get(table);
    if (!rows) this.tables.set(table, (rows = new Map<string, Row | undefined>()));
    const id = key ? idOf(key) : provisionalId;
    const current = this.get(table, id);
    if (op === "update" && !current) return;
    rows.set(id, undefined);
    if (op !== "delete") rows.set(key ? idOf(keyAfter(key, values)) : id, { ...current, ...values });
  }
}
