import { nanoid } from "nanoid/non-secure";
import type { StoredRow } from "../events.js";
import { asJson, same, updateOf, type Mutation, type Row, type RowMutation, type Transaction } from "../model.js";

export interface Conflict {
  table: string;
  op: RowMutation["op"];
  key: Row | undefined;
  /** The values that the user saw. Empty for an insert. */
  base: Row;
  /** The values that the user wrote. Empty for a delete. */
  mine: Row;
  /** Null if the row is gone, or the user may not see it. */
  server: Row | null;
}

/**
 * - `"server"` drops the whole transaction.
 * - `"mine"` pushes the change again, over the server's row.
 * - Values are written over the server's row in place of the change.
 * - `undefined` leaves the transaction in `status().failures`.
 *
 * An insert whose key is taken is never written over that row, which is somebody else's: it is dropped, or it fails.
 */
export type Resolution = "server" | "mine" | Row | undefined;
export type OnConflict = (conflict: Conflict) => Resolution | Promise<Resolution>;

/** The transactions to queue in place of one that conflicted, or undefined if it stays a failure. */
export async function resolve(
  transaction: Transaction,
  conflicts: StoredRow[],
  onConflict: OnConflict,
): Promise<Transaction[] | undefined> {
  if (conflicts.length === 0) return undefined;
  const mutations: (Mutation | undefined)[] = [...transaction.mutations];
  for (const { mutation: index, row: server = null } of conflicts) {
    const mutation = mutations[index];
    if (!mutation || mutation.op === "call") return undefined;
    const { table, op, key, base = {}, values: mine = {} } = mutation;
    const resolution = await onConflict({ table, op, key, base, mine, server });
    if (resolution === "server") return [];
    if (!resolution || !server || !key || op === "insert") return undefined;
    // A column was renamed since the edit, so no base made from the server's row would ever match.
    if (Object.keys(mine).some((column) => !Object.hasOwn(server, column))) return undefined;
    mutations[index] = redo({ ...mutation, key }, resolution, server);
  }
  const remaining = mutations.filter((mutation) => mutation !== undefined);
  return remaining.length > 0 ? [{ id: nanoid(), mutations: remaining }] : [];
}

function redo(
  { table, op, key, values = {}, add, base }: RowMutation & { key: Row },
  resolution: "mine" | Row,
  server: Row,
): Mutation | undefined {
  // The server found a difference that the row's JSON does not show. No base from here would ever match.
  const compared = Object.keys(op === "delete" ? server : values);
  const force = (base && compared.every((column) => same(base[column] ?? null, server[column]))) || undefined;
  if (op === "delete" && resolution === "mine") return { table, op, key, base: server, force };

  const update = updateOf(table, key, server, resolution === "mine" ? values : asJson(resolution));
  return update ? { ...update, add, force } : add && { table, op, key, add };
}
