import type { Schemas } from "./api.js";
import type { Failure, Row, RowName, Transaction } from "./model.js";
import type { ChosenKeys } from "./writes/provisional.js";

export type Page = Schemas["SyncPage"];
export type Item = Schemas["SyncItem"];
export type StoredRow = Schemas["PushedRow"];

/** The collection's tables: their keys, columns and references. */
export type Description = Schemas["CollectionTables"]["tables"];

export interface Queued extends Transaction {
  /** Set once the server has applied it. It is shown over the replica until a pull reaches this version. */
  applied?: Answer;
  /** Rows that it may need, and whose inserts have come to nothing since it was made. */
  lacks?: RowName[];
  /** After a restore: the keys that its calls may name, by the provisional values that stand for them again. */
  assumes?: ChosenKeys;
  /** One of those keys came out differently. */
  outdated?: boolean;
  /** By table, the present names of columns that were renamed since it was made. */
  renames?: Record<string, Record<string, string>>;
}

export interface Answer {
  version: number;
  rows: StoredRow[];
  /** What stays of the transaction once a pull includes it. A journal of release 0.1 has none. */
  kept?: Kept;
}

/** An applied transaction, encrypted, in case a restore undoes it. */
export interface Kept {
  id: string;
  /** When it applied, in the device's milliseconds. */
  at: number;
  sealed: string;
}

/** The device's transactions that a restore of the database has undone, oldest first. */
export interface Restore {
  undone: Queued[];
  /** The ids of those that cannot be decrypted. */
  unreadable: string[];
  description: Description;
}

/** Values for the `param` tests of the collection's subsets. A list matches any of its members. */
export type Params = Record<string, Param | readonly Param[]>;
type Param = string | number | bigint | boolean | Date | null | undefined;

/** What became of a pushed transaction. */
export type Outcome = { id: string } & (
  | ({ type: "applied" } & Answer)
  | { type: "failed"; status: Failure["status"]; problem: Failure["problem"] }
  | { type: "replaced"; by: Transaction[] }
);

/** Everything but the rows, which follow as `rows` and `staged` events. */
export interface Snapshot {
  type: "snapshot";
  clientId: string;
  token?: string;
  version?: number;
  reloading: boolean;
  queue: Queued[];
  failures: readonly Failure[];
  chosenKeys?: ChosenKeys;
  params?: string;
  kept?: Kept[];
  tooLarge?: readonly RowName[];
  /** From SQLite, which stages pages itself, and follows this with the rows of only those tables that have changed. */
  fromTables?: { received: number };
}

/** What the journal holds. A store's state is these, applied in order, so stores that share a journal agree. */
export type Event =
  | Snapshot
  | { type: "rows"; table: string; rows: [id: string, row: Row][]; whole?: boolean }
  | { type: "staged"; items: Item[] }
  | { type: "page"; page: Page; restore?: Restore }
  // Only release 0.1 wrote `resend`.
  | { type: "reload"; resend?: boolean }
  | { type: "write"; transactions: Transaction[] }
  | { type: "outcomes"; outcomes: Outcome[] }
  | { type: "params"; params: string | undefined }
  | { type: "dismiss"; id: string }
  | { type: "erase" };
