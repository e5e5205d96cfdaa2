import type { Schemas } from "../api.js";
import { addressOf, mapValues, pick, type Row, type Transaction } from "../model.js";
import { isProvisional } from "./provisional.js";

/**
 * A transaction as /v1/push takes it: provisional keys become `ref` and `refs`. Those of earlier transactions have been
 * replaced by then, since a transaction waits for the answers that it depends on.
 */
export function toWire({ id, mutations }: Transaction): Schemas["PushTransaction"] {
  /** By a new row's address, and by each provisional value that it brought. */
  const refs = new Map<string, string>();

  function split(row: Row): { plain: Row; refs?: Record<string, string> } {
    const referring = Object.entries(row).flatMap(([name, value]) => {
      const ref = isProvisional(value) && refs.get(value);
      return ref ? [[name, ref] as const] : [];
    });
    if (referring.length === 0) return { plain: row };
    const named = Object.fromEntries(referring);
    const others = Object.keys(row).filter((name) => !Object.hasOwn(named, name));
    return { plain: pick(row, others), refs: named };
  }

  const sent = mutations.map((mutation, index): Schemas["Mutation"] => {
    if (mutation.op === "call") {
      const args = split(mutation.args);
      return { ...mutation, args: args.plain, refs: args.refs };
    }
    const { table, op, key = {} } = mutation;
    const values = mutation.values && split(mutation.values);
    // A base cannot name a ref, and the server does not compare what the same transaction has written.
    const base = mutation.base && mapValues(mutation.base, (value) => (isProvisional(value) ? null : value));
    const common = { ...mutation, values: values?.plain, refs: values?.refs, base };
    const provisional = Object.values(key).filter(isProvisional);
    if (op !== "insert") {
      const ref = provisional.length > 0 ? refs.get(addressOf(table, key)) : undefined;
      return ref ? { ...common, key: undefined, ref } : common;
    }
    if (provisional.length === 0) return { ...common, key: undefined };
    const ref = `${id}.${index}`;
    for (const name of [addressOf(table, key), ...provisional.filter((value) => !refs.has(value))]) refs.set(name, ref);
    return { ...common, key: undefined, ref };
  });
  return { id, mutations: sent };
}
