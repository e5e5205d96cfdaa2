import type { Schemas } from "../api.js";

/** How the server describes a value's JSON form. */
interface Form {
  kind: string;
  element?: Form;
  fields?: { name: string; type: Form }[];
}

const SCALARS = new Map([
  ["bool", "boolean"],
  ["int4", "number"],
  ["float4", "Float"],
  ["float8", "Float"],
  ["json", "Json"],
]);

/** A module that exports `Tables` and `keys`, as `openStore` takes them. */
export function rowTypes({ name, tables: rules }: Schemas["CollectionDescription"]): string {
  const tables = [...new Map(rules.map(({ table, key }) => [table, key]))];
  const rows = tables.flatMap(([table]) => [
    `  ${quoted(table)}: {`,
    ...members(rules.filter((rule) => rule.table === table).map(({ fields }) => fields)),
    "  };",
  ]);
  const keys = tables.map(([table, key]) => `  ${quoted(table)}: [${key.map(quoted).join(", ")}],`);
  return `// Written by tidemark-types for the collection ${quoted(name)}. Run it again after a migration.

import type { ExactNumber } from "@tidemark/client";

export type Float = number | "NaN" | "Infinity" | "-Infinity";
export type Json = null | boolean | number | ExactNumber | string | Json[] | { [member: string]: Json };

export interface Tables {
${rows.join("\n")}
}

export const keys = {
${keys.join("\n")}
} as const;
`;
}

/** A table may have several rules, and a row has the fields of the one that it meets. */
function members(byRule: Schemas["CollectionField"][][]): string[] {
  const fields = new Map(byRule.flat().map((field) => [field.name, field]));
  return [...fields.values()].map(({ name, form, nullable }) => {
    // A row that was synced before a nullable column was added does not have it either.
    const optional = nullable || byRule.some((some) => !some.some((field) => field.name === name));
    return `    ${property(name)}${optional ? "?" : ""}: ${typeOf(form as Form)}${nullable ? " | null" : ""};`;
  });
}

function typeOf({ kind, element, fields }: Form): string {
  if (element) return `(${typeOf(element)} | null)[]`;
  if (fields) return `{ ${fields.map(({ name, type }) => `${property(name)}: ${typeOf(type)} | null`).join("; ")} }`;
  return SCALARS.get(kind) ?? "string";
}

function property(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : quoted(name);
}

function quoted(text: string): string {
  return JSON.stringify(text);
}
