import type { Description, Event, Kept, Page } from "../events.js";
import type { Row, RowName } from "../model.js";
import type { SqlParameter, SqlResult } from "../sqlite/queries.js";
import type { State } from "../state.js";

/** Where a replica's events are made durable: a journal of them, or SQLite tables that they change. */
export interface ReplicaStorage {
  /** The events that bring a state up to what other stores have recorded. */
  read(): Promise<Event[]>;
  /** Records the event and returns those to apply to the state, or nothing if there are others to read first. */
  append(event: Event, extras: EventExtras): Promise<Event[] | undefined>;
  /** Removes what a pull has made obsolete. */
  tidy(state: State): Promise<void>;
  watch(listener: () => void): void;
  /** Runs the work while no other tab does, where that can be arranged. Correctness does not rest on it. */
  exclusive(work: () => Promise<void>): Promise<void>;
  close(): Promise<void>;
  readonly tables?: StoredTables;
}

export interface EventExtras {
  /** The event's JSON, if at hand. */
  text?: string;
  description?: Description;
}

/** What a storage offers if the rows are in it, and need not be in memory. */
export interface StoredTables {
  holdsInMemory: (table: string) => boolean;
  needsDescription(page: Page): boolean;
  /** The rows as they show, by address. */
  find(names: RowName[]): Promise<Map<string, Row | undefined>>;
  query(sql: string, parameters: readonly SqlParameter[]): Promise<SqlResult>;
  kept(): Promise<Kept[]>;
}

export interface TableOptions {
  keys: Record<string, readonly string[]>;
  inMemory: readonly string[];
  indexes: Record<string, readonly (readonly string[])[] | undefined>;
}

/** What `sqliteStorage` makes of a driver. */
export interface TableStorage {
  open(name: string, options: TableOptions): Promise<ReplicaStorage>;
}
