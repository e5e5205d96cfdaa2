import type { Description, Queued } from "../events.js";
import { addressOf, rowMutations, textOf, type Mutation, type Row, type RowName, type Transaction } from "../model.js";
import { isProvisional } from "./provisional.js";

export function insertedBy(transaction: Transaction): RowName[] {
  return rowMutations(transaction).flatMap(({ table, op, key }) => (op === "insert" && key ? [{ table, key }] : []));
}

/** The values by which a mutation could name a row. */
function named(mutation: Mutation): Row {
  return mutation.op === "call" ? mutation.args : { ...mutation.key, ...mutation.values };
}

export function valuesIn({ mutations, assumes = {} }: Queued): Set<string> {
  const rows = mutations.flatMap((mutation) => [named(mutation), mutation.op === "call" ? {} : (mutation.key ?? {})]);
  return new Set(
    [...rows, Object.keys(assumes)].flatMap((row) =>
      Object.values(row)
        .filter((value) => typeof value !== "object")
        .map(textOf),
    ),
  );
}

/** Whether these values hold all of the row's key. That may be chance: a quantity of 7 is not order 7. */
export function mayName(values: Set<string>, { key }: RowName): boolean {
  return Object.values(key).every((value) => values.has(textOf(value)));
}

/** Whether these values hold a part of the row's key that the database has yet to choose. */
export function awaitsKeyOf(values: Set<string>, { key }: RowName): boolean {
  return Object.values(key).some((value) => isProvisional(value) && values.has(value));
}

/** Whether it holds a provisional key that none of its own inserts brings. */
export function holdsOthersKey(transaction: Queued): boolean {
  const own = rowMutations(transaction).flatMap(({ op, key = {}, values = {} }) =>
    op === "insert" ? Object.keys(key).flatMap((column) => (values[column] == null ? [key[column]] : [])) : [],
  );
  const brought = new Set(own);
  return [...valuesIn(transaction)].some((value) => isProvisional(value) && !brought.has(value));
}

/** Whether a transaction that `mayName` a row needs it, as far as that can be told without the schema. */
export function surelyNeeds(transaction: Transaction, { table, key }: RowName): boolean {
  if (Object.values(key).some(isProvisional)) return true;
  const address = addressOf(table, key);
  const first = rowMutations(transaction).find((other) => other.key && addressOf(other.table, other.key) === address);
  // Nothing says what a function's arguments mean, and a call on a stranger's row is worse than one that is skipped.
  const called = transaction.mutations.some(
    (mutation) => mutation.op === "call" && mayName(argumentsOf(mutation.args), { table, key }),
  );
  return first ? first.op !== "insert" : called;
}

function argumentsOf(args: Row): Set<string> {
  return new Set(Object.values(args).map(textOf));
}

export function refersTo(transaction: Transaction, row: RowName, links: Description): boolean {
  return rowMutations(transaction).some((mutation) => {
    const values = named(mutation);
    const references = links.find(({ table }) => table === mutation.table)?.references ?? [];
    return references.some(
      ({ table, columns, key }) =>
        table === row.table && columns.every((column, i) => textOf(values[column]) === textOf(row.key[key[i] ?? ""])),
    );
  });
}
