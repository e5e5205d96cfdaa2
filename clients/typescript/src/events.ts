import type { Schemas } from "./api.js";
import type { Failure, Row, Transaction } from "./model.js";

export type Page = Schemas["SyncPage"];
export type Item = Schemas["SyncItem"];
export type StoredRow = Schemas["PushedRow"];

export interface Queued extends Transaction {
  /** Set once the server has applied it. It is shown over the replica until a pull reaches this version. */
  applied?: { version: number; rows: StoredRow[] };
}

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
  | { type: "dismiss"; id: string }
  | { type: "erase" };
