import { nanoid } from "nanoid/non-secure";
import type { StoredRow } from "./events.js";
import { mapRows, mapValues, type Mutation, type Row, type Transaction } from "./model.js";

/** PostgreSQL stores no text with a NUL, so a user's value is never taken for one of these, nor one of these stored. */
const PREFIX = "\0new:";

/** The values that the database chose, by the provisional ones that stood for them. */
export type ChosenKeys = Record<string, unknown>;

export function provisionalValue(): string {
  return PREFIX + nanoid();
}

/** Whether a value stands for a key that the database has yet to choose. */
export function isProvisional(value: unknown): value is string {
  return typeof value === "string" && value.startsWith(PREFIX);
}

export function chosenKeys({ mutations }: Transaction, results: StoredRow[]): ChosenKeys {
  const chosen: ChosenKeys = {};
  for (const { mutation: index, key: stored } of results) {
    const mutation = mutations[index];
    if (mutation?.op !== "insert") continue;
    for (const [column, value] of Object.entries(mutation.key ?? {})) {
      if (isProvisional(value)) chosen[value] = stored[column];
    }
  }
  return chosen;
}

export function rowWithKeys(row: Row, chosen: ChosenKeys): Row {
  return mapValues(row, (value) => (isProvisional(value) ? (chosen[value] ?? value) : value));
}

export function withKeys<Kind extends Mutation>(mutation: Kind, chosen: ChosenKeys): Kind {
  return mapRows(mutation, (row) => rowWithKeys(row, chosen));
}
