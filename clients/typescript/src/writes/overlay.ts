import Big from "big.js";
import type { Queued } from "../events.js";
import { idOf, keyAfter, mapRows, pick, renamed, type RowMutation, type Row } from "../model.js";
import { fitting, storedValues } from "./own-writes.js";
import { chosenKeys, withKeys } from "./provisional.js";

export type Lookup = (table: string, id: string) => Row | undefined;

export interface ShownMutation extends RowMutation {
  /** What the server made of it: the values that it left, and the whole row. */
  answer?: { values: Row; row: Row };
}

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
    shownMutations(transaction).forEach((mutation, index) => this.apply(mutation, `\0${transaction.id}.${index}`));
  }

  /** `keylessId` files an inserted row that has no key. */
  apply({ table, op, key, values, add, answer }: ShownMutation, keylessId = ""): void {
    let rows = this.tables.get(table);
    if (!rows) this.tables.set(table, (rows = new Map<string, Row | undefined>()));
    const id = key ? idOf(key) : keylessId;
    const current = this.get(table, id);
    if (op === "update" && !current) return;
    rows.set(id, undefined);
    if (op === "delete") return;
    const row = { ...key, ...current, ...values };
    for (const [column, amount] of Object.entries(add ?? {})) row[column] = sum(row[column], amount);
    if (answer) Object.assign(row, fitting(answer.values, answer.row, row));
    rows.set(key ? idOf(keyAfter(key, values)) : id, row);
  }
}

/** A transaction's changes with what the server's answer made of them, under the columns' present names. */
export function shownMutations(transaction: Queued): ShownMutation[] {
  const { mutations, applied, renames } = transaction;
  const results = new Map(applied?.rows.map((stored) => [stored.mutation, stored]));
  const chosen = applied && chosenKeys(transaction, applied.rows);
  return mutations.flatMap((mutation, index) => {
    if (mutation.op === "call") return [];
    if (chosen) mutation = withKeys(mutation, chosen);
    const names = renames?.[mutation.table];
    const present = (row: Row) => (names ? renamed(row, names) : row);
    const shown = names ? mapRows(mutation, present) : mutation;
    const stored = results.get(index);
    if (!stored) return shown;
    const key = (mutation.op === "insert" ? stored.key : undefined) ?? mutation.key;
    if (!stored.row) return { ...shown, key };
    const answer = { values: present(storedValues(mutation, stored)), row: present(stored.row) };
    return { ...shown, key, values: { ...shown.values, ...pick(answer.values, Object.keys(key ?? {})) }, answer };
  });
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
