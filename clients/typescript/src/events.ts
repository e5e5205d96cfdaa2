import type { Schemas } from "./api.js";
import type { Failure, Row, RowName, Transaction } from "./model.js";
import type { ChosenKeys } from "./provisional.js";

export type Page = Schemas["SyncPage"];
export type Item = Schemas["SyncItem"];
export type StoredRow = Schemas["PushedRow"];

export interface Queued extends Transaction {
  /** Set once the server has applied it. It is shown over the replica until a pull reaches this version. */
  applied?: { version: number; rows: StoredRow[] };
  /** Rows that it may need, and whose inserts have come to nothing since it was made. */
  lacks?: RowName[];
  /** The rows that it had inserted before a restore, which later transactions may name by those keys. */
  insertedBefore?: RowName[];
  /** By table, the present names of columns that were renamed since it was made. */
  renames?: Record<string, Record<string, string>>;
}

/** Values for the `param` tests of the collection's subsets. A list matches any of its members. */
export type Params = Record<string, Param | readonly Param[]>;
type Param = string | number | bigint | boolean | Date | null | undefined;

/** What became of a pushed transaction. */
export type Outcome = { id: string } & (
  | { type: "applied"; version: number; rows: StoredRow[] }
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
  failures: Failure[];
  chosenKeys?: ChosenKeys;
  params?: string;
}

/** What the journal holds. A store's state is these, applied in order, so stores that share a journal agree. */
export type Event =
  | Snapshot
  | { type: "rows"; table: string; rows: [id: string, row: Row][] }
  | { type: "staged"; items: Item[] }
  | { type: "page"; page: Page }
  | { type: "reload"; resend: boolean }
  | { type: "write"; transactions: Transaction[] }
  | { type: "outcomes"; outcomes: Outcome[] }
  | { type: "params"; params: string | undefined }
  | { type: "dismiss"; id: string }
  | { type: "erase" };
