import type { Problem } from "./api.js";
import { jsonText, parseJson } from "./json.js";

export type Row = Record<string, unknown>;

/** Each table's key columns, by qualified name. `tidemark-types` writes this. */
export type Keys<Tables> = { readonly [Table in keyof Tables]: readonly (keyof Tables[Table] & string)[] };

export interface RowMutation {
  table: string;
  op: "insert" | "update" | "delete";
  /** Provisional where the database will choose it. A journal of release 0.1 has none there. */
  key?: Row;
  values?: Row;
  /** Amounts to add to numeric columns, whatever they hold by then. */
  add?: Row;
  /** What the user saw when they made the change. */
  base?: Row;
  force?: boolean;
}

export interface Call {
  op: "call";
  function: string;
  args: Row;
}

export type Mutation = RowMutation | Call;

/** One row of one table. */
export interface RowName {
  table: string;
  key: Row;
}

export interface Transaction {
  id: string;
  mutations: Mutation[];
}

/** A transaction that did not apply. It has been undone locally, and is kept until dismissed. */
export interface Failure extends Transaction {
  /** `skipped`: it needs a row whose insert failed or was cancelled. */
  status: "conflict" | "rejected" | "skipped";
  problem: Problem | undefined;
}

export function rowMutations({ mutations }: Transaction): RowMutation[] {
  return mutations.filter((mutation) => mutation.op !== "call");
}

/** A key as text. 7 and "7" are one key, since the server takes both for a bigint. */
export function idOf(key: Row): string {
  const columns = Object.keys(key);
  const parts = columns.sort().map((column) => textOf(key[column]));
  return parts.length === 1 ? String(parts[0]) : JSON.stringify(parts);
}

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Names a row among those of all tables. */
export function addressOf(table: string, key: Row): string {
  return idAddress(table, idOf(key));
}

export function idAddress(table: string, id: string): string {
  return `${table}\0${id}`;
}

/** The key that the row has after the mutation, which an update may change. */
export function keyAfter(key: Row, values: Row | undefined): Row {
  return pick({ ...key, ...values }, Object.keys(key));
}

/** Those of the columns that the row has. */
export function pick(row: Row, columns: Iterable<string>): Row {
  return Object.fromEntries([...columns].filter((name) => Object.hasOwn(row, name)).map((name) => [name, row[name]]));
}

export function mapValues(row: Row, change: (value: unknown) => unknown): Row {
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, change(value)]));
}

/** The row under new column names. */
export function renamed(row: Row, names: Record<string, string>): Row {
  const nameOf = (name: string) => (Object.hasOwn(names, name) ? names[name] : undefined) ?? name;
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [nameOf(name), value]));
}

/** The mutation with each of its sets of columns changed. */
export function mapRows<Kind extends Mutation>(mutation: Kind, change: (row: Row) => Row): Kind {
  const parts = pick({ ...mutation }, ["key", "values", "add", "base", "args"]);
  return { ...mutation, ...mapValues(parts, (row) => row && change(row as Row)) };
}

/** The update from `seen` to `wanted`, if they differ. What it leaves alone neither conflicts nor counts as written. */
export function updateOf(table: string, key: Row, seen: Row, wanted: Row): RowMutation | undefined {
  const changed = Object.keys(wanted).filter((column) => !same(wanted[column], seen[column]));
  if (changed.length === 0) return undefined;
  const base = Object.fromEntries(changed.map((column) => [column, seen[column] ?? null]));
  return { table, op: "update", key, values: pick(wanted, changed), base };
}

export function same(left: unknown, right: unknown): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

/** A copy in the forms that the server takes. */
export function asJson(row: object): Row {
  return parseJson(jsonText(row)) as Row;
}
