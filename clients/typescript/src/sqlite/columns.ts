import type { Description } from "../events.js";
import { jsonText, parseJson } from "../json.js";
import { quoted } from "./database.js";
import type { SqlValue } from "./driver.js";

export type Kind = "bool" | "int" | "bigint" | "float" | "json" | "text";

export interface Column {
  name: string;
  kind: Kind;
  /** The kind was told from values, for want of a description, and changes when one comes. */
  guessed?: boolean;
}

export interface Layout {
  key: readonly string[];
  columns: Column[];
}

/** Not `INTEGER`: such a primary key takes only numbers, and a provisional key is text. */
const SQL_TYPES = { bool: "INT", int: "INT", bigint: "INT", float: "REAL", json: "TEXT", text: "TEXT" };
const KINDS: Partial<Record<string, Kind>> = {
  bool: "bool",
  int4: "int",
  int8: "bigint",
  float4: "float",
  float8: "float",
  json: "json",
  array: "json",
  composite: "json",
};

/** `public.orders` is `orders`. A table of another schema keeps its whole name. */
export function sqlNameOf(table: string): string {
  const plain = table.replace(/"((?:[^"]|"")*)"/g, (_, name: string) => name.replaceAll('""', '"'));
  return table.startsWith("public.") ? plain.slice("public.".length) : plain;
}

export function layoutsOf(description: Description): Record<string, Layout> {
  const layouts = description.map(({ table, key, columns }): [string, Layout] => [
    table,
    { key, columns: columns.map(({ name, kind }) => ({ name, kind: KINDS[kind] ?? "text" })) },
  ]);
  return Object.fromEntries(layouts);
}

export function definitionOf({ name, kind }: Column): string {
  return `${quoted(name)} ${SQL_TYPES[kind]}`;
}

/** A column that gives these values back as they are. */
export function guessedColumn(name: string, values: unknown[]): Column {
  const [type = "string", ...others] = new Set(values.filter((value) => value != null).map((value) => typeof value));
  const kinds: Partial<Record<string, Kind>> = { string: "text", number: "int", boolean: "bool" };
  return { name, kind: (others.length === 0 && kinds[type]) || "json", guessed: true };
}

export function toSql(kind: Kind, value: unknown): SqlValue {
  switch (typeof value) {
    case "string":
      return kind === "json" ? JSON.stringify(value) : value;
    case "number":
      // Drivers bind 7 as a float, which a TEXT column would store as "7.0".
      return kind === "json" || kind === "text" ? String(value) : value;
    case "boolean":
      return kind === "json" || kind === "text" ? String(value) : Number(value);
    case "object":
      return value && jsonText(value);
    default:
      return null;
  }
}

/** What to select for `fromSql`. Drivers round a large integer. */
export function selectionOf({ name, kind }: Column): string {
  return kind === "bigint" ? `cast(${quoted(name)} as text)` : quoted(name);
}

export function fromSql(kind: Kind, value: SqlValue | undefined): unknown {
  if (value == null) return null;
  if (kind === "json") return (parseJson(`[${value}]`) as unknown[])[0];
  return kind === "bool" ? value === 1 : value;
}

/** SQL for a column's values in another kind. Between numbers and text, the new column's type does the work. */
export function converted({ name, kind }: Column, to: Kind): string {
  const value = quoted(name);
  if (kind === to || (kind !== "json" && to !== "json")) return value;
  if (kind === "json") return `json_extract(${value}, '$')`;
  if (kind === "bool") return `case ${value} when 1 then 'true' when 0 then 'false' end`;
  return `nullif(json_quote(${value}), 'null')`;
}
