import { nanoid } from "nanoid/non-secure";
import type { StoredRow } from "../events.js";
import { mapRows, mapValues, type Mutation, type Row, type Transaction } from "../model.js";

/** U+FDD0 is a code point that Unicode keeps out of text for good. A NUL would end the string in some SQLite drivers. */
const PREFIX = "\uFDD0new:";

/** The values that the database chose, by the provisional ones that stood for them. */
export type ChosenKeys = Record<string, unknown>;

let lastMade = 0;

/** These sort after all numbers and in the order of their making, so `order by id` is the same before and after a push. */
export function provisionalValue(name?: string): string {
  lastMade = Math.max(lastMade + 1, Date.now());
  return PREFIX + (name ?? `${lastMade}.${nanoid()}`);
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

/** The same object if it holds none of those keys. */
export function withKeys<Kind extends Mutation>(mutation: Kind, chosen: ChosenKeys): Kind {
  const { key, values, base, args } = mutation as Partial<Record<"key" | "values" | "base" | "args", Row>>;
  const holdsOne = [key, values, base, args].some(
    (row) => row && Object.values(row).some((value) => isProvisional(value) && value in chosen),
  );
  return holdsOne ? mapRows(mutation, (row) => rowWithKeys(row, chosen)) : mutation;
}
