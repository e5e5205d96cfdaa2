import type { Row } from "../model.js";

export type SqlValue = string | number | null;

/** A SQLite library, 3.35 or later, as the store needs it. */
export interface SqliteDriver {
  /** Opens a new connection to the file of that name, creating the file if need be. */
  open(file: string): SqliteConnection | Promise<SqliteConnection>;
  /** Deletes the file, which has no open connection. */
  remove(file: string): void | Promise<void>;
}

export interface SqliteConnection {
  /** Runs one statement with `?` parameters and gives its rows, or an empty list. Integers come as numbers. */
  run(sql: string, parameters: SqlValue[]): Row[] | Promise<Row[]>;
  close(): void | Promise<void>;
  /** For a file that browser tabs share. */
  tabs?: {
    /** Runs the work while this tab has the file. `reopened` says that the connection is a new one. */
    withFile<Result>(work: (reopened: boolean) => Promise<Result>): Promise<Result>;
    /** Runs the work while no other tab runs any through this function. */
    exclusive(work: () => Promise<void>): Promise<void>;
    announce(): void;
    /** Calls back when another tab has announced a change. */
    watch(listener: () => void): void;
  };
}

/** Keeps what was made for the texts that were used last. */
export function cached<Value>(make: (text: string) => Value, release?: (value: Value) => void) {
  const values = new Map<string, Value>();
  return (text: string): Value => {
    const value = values.get(text) ?? make(text);
    values.delete(text);
    values.set(text, value);
    for (const [oldest, unused] of values) {
      if (values.size <= 200) break;
      values.delete(oldest);
      release?.(unused);
    }
    return value;
  };
}
