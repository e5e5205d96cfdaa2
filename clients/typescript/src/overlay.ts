import Big from "big.js";
import type { Queued } from "./events.js";
import { idOf, keyAfter, mapRows, renamed, type RowMutation, type Row } from "./model.js";
import { storedValues } from "./own-writes.js";
import { chosenKeys, withKeys } from "./provisional.js";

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

  add(transaction: Queued): void {
    const { id, mutations, applied, renames } = transaction;
    const results = new Map(applied?.rows.map((stored) => [stored.mutation, stored]));
    const chosen = applied && chosenKeys(transaction, applied.rows);
    mutations.forEach((mutation, index) => {
      if (mutation.op === "call") return;
      if (chosen) mutation = withKeys(mutation, chosen);
      const stored = results.get(index);
      if (stored) {
        const key = (mutation.op === "insert" ? stored.key : undefined) ?? mutation.key;
        mutation = { ...mutation, key, values: storedValues(mutation, stored), add: stored.row ? {} : mutation.add };
      }
      const names = renames?.[mutation.table];
      this.apply(names ? mapRows(mutation, (row) => renamed(row, names)) : mutation, `\0${id}.${index}`);
    });
  }

  /** `keylessId` files an inserted row that has no key. */
  apply({ table, op, key, values, add }: RowMutation, keylessId = ""): void {
    let rows = this.tables.get(table);
    if (!rows) this.tables.set(table, (rows = new Map<string, Row | undefined>()));
    const id = key ? idOf(key) : keylessId;
    const current = this.get(table, id);
    if (op === "update" && !current) return;
    rows.set(id, undefined);
    if (op === "delete") return;
    const row = { ...key, ...current, ...values };
    for (const [column, amount] of Object.entries(add ?? {})) row[column] = sum(row[column], amount);
    rows.set(key ? idOf(keyAfter(key, values)) : id, row);
  }
}

/** In the column's own form: a number, or a string with its decimal places. Null counts as zero. */
function sum(value: unknown, amount: unknown): unknown {
  if (value == null) return amount;
  if (typeof value === "number") return value + Number(amount);
  if (typeof value !== "string" || !Number.isFinite(Number(value))) return value;
  const total = new Big(value).plus(String(amount));
  const places = (text: string) => text.split(".")[1]?.length ?? 0;
  return total.toFixed(Math.max(places(value), places(total.toFixed())));
}
