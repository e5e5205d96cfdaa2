// The parts of openapi/openapi.yaml that the console reads.

/** A number that a double would change, kept as its digits. */
export interface ExactNumber {
  readonly rawJSON: string;
}
export type Json = null | boolean | number | string | ExactNumber | Json[] | { [name: string]: Json };
export type Row = Record<string, Json>;

export type Params = Partial<Record<string, string>>;
export type ViewContext = { params: Params; signal: AbortSignal };
export type View = (context: ViewContext) => HTMLElement | Promise<HTMLElement>;

export type Gap = { table: string; from: string | null; to: string | null; reason: string; columns?: string[] };
export type Page<Item> = { items: Item[]; next?: string | null; hasMore: boolean; gaps?: Gap[]; searchedTo?: string };
export type Conflict = { table: string; key: Row | null; reason: string; columns?: string[] };
export type Problem = { title: string; status: number; code: string; detail: string; conflicts?: Conflict[] };

export type Op = "insert" | "update" | "delete" | "truncate" | "ddl" | "reset";
export type Counts = Record<Op, number>;

export interface Change {
  table: string;
  op: Op;
  committedAt?: string;
  position?: number;
  key?: Row | null;
  previousKey?: Row;
  changed?: string[] | null;
  before?: Row | null;
  after?: Row | null;
  beforeText?: Record<string, string | null>;
  erased?: string[];
  unknown?: string[];
  reason?: string;
  command?: string | null;
  statement?: string | null;
  diff?: SchemaDiff;
}

export interface Authored {
  version: number;
  committedAt: string;
  actor: string | null;
  context?: Json;
  dbUser?: string | null;
  dbRole?: string | null;
  erased?: string[];
}

export type Entry = Change & Authored;
export type Transaction = Authored & {
  entries: number;
  tables: (Counts & { table: string })[];
  since: string;
  until: string;
};
export type Reversal = { version: number | null; changes: Change[]; total: number };
export type Activity = { bucketSeconds: number; total: number; buckets: (Counts & { at: string })[]; gaps: Gap[] };
export type RowState = { key: Row | null; row: Row; version: number | null; erased?: string[]; unknown?: string[] };

type Move<T> = { from: T; to: T };
export interface SchemaDiff {
  added?: { name: string; type: string }[];
  dropped?: { name: string; type: string }[];
  renamed?: Move<string>[];
  retyped?: (Move<string> & { name: string })[];
  relabelled?: (Move<string> & { name: string })[];
  altered?: string[];
  key?: Move<string[]>;
  name?: Move<string>;
  indexesAdded?: string[];
  indexesDropped?: string[];
  constraintsAdded?: string[];
  constraintsDropped?: string[];
  partitionsAdded?: string[];
  partitionsDropped?: string[];
}

export interface TrackingOptions {
  capture?: string;
  excludeColumns?: string[];
  includeColumns?: string[];
  keepColumns?: string[];
  excludeTables?: string[];
  key?: string;
  retention?: string;
  archiveAfter?: string;
  hold?: boolean;
}

export interface TableInfo {
  table: string;
  tracked: boolean;
  status: "capturing" | "interrupted" | "suspended" | "dropped" | "untracked";
  problem: string | null;
  columns: { name: string; type: string; captured: boolean; generated: boolean; leftOut?: string }[];
  key: string[] | null;
  options?: TrackingOptions;
  ownOptions?: TrackingOptions;
  optionSources?: Partial<Record<keyof TrackingOptions, "table" | "schema" | "default">>;
  effectiveRetention?: string;
  effectiveArchiveAfter?: string;
  archive?: Archived;
  grace?: { retention: string; until: string } | null;
  ddlSource?: "event_triggers" | "catalogs";
  health?: { interruptions: number; lastCause?: string | null; lastInterruptedAt?: string | null };
  size?: { entries: number; bytes: number };
}

export interface TrackedSchema {
  schema: string;
  options: TrackingOptions;
  tables: string[];
  skipped: { table: string; reason: string }[];
  leftOut: { table: string; column: string; reason: string }[];
}

export interface ApiKey {
  id: string;
  name: string;
  role: string;
  tables: string[];
  schemas: string[];
  createdAt: string;
  expiresAt?: string;
  key?: string;
}

export type Rule = {
  table: string;
  where: Json;
  columns?: "all" | string[] | Record<string, string>;
  subset?: Json;
  write?: string[];
  key?: string[];
  fields?: unknown;
  problem?: string;
};
export type Collection = { name: string; warnings: string[]; tables: Rule[]; runAs?: string; functions?: string[] };
export type SyncItem = { table: string; op: "upsert" | "delete" | "clear"; key?: Row; row?: Row };

export type Removal = { kind: string; at: string; table: string; toVersion: number; actor?: string; erased?: string[] };
export interface Verdict {
  intact: boolean;
  anchored: boolean;
  fromVersion: number;
  toVersion: number;
  entries: number;
  firstBadVersion: number | null;
  problem: string | null;
  purges: Removal[];
  erasures: Removal[];
  next: string | null;
}
export interface VerificationLine {
  progress?: { version: number; lastVersion: number; entries: number };
  result?: Verdict;
  error?: Problem;
}
export type AdminEvent = { at: string; actor: string; action: string; subject: string; details: Json };
export interface Erasure {
  dryRun: boolean;
  entries: number;
  tables: { table: string | null; rows: number; entries: number; erased: string[] }[];
  stillLive: boolean | null;
  live: { table: string; key: Row | null; columns: string[] }[];
  keysWithoutHistory: Row[];
  warnings: string[];
}
type Purge = { table: string; entries: number; retention: string; through?: string | null };
export type Cleanup = { entries: number; tables: Purge[]; held: Purge[] };

export type Archived = { files: number; entries: number; bytes: number; from: string | null; through: string | null };
export type Archive = Archived & { url: string | null; problem: string | null };
export type ForeignKey = { table: string; columns: string[]; parent: string; parentColumns: string[]; toKey: boolean };

export interface Attribution {
  changes: number;
  withoutActor: number;
  writers: { table: string; dbUser: string | null; changes: number }[];
}

export interface Subscription {
  name: string;
  definition: {
    tables?: string[];
    schema?: string;
    collection?: string;
    webhook?: { url: string };
    kafka?: { bootstrapServers: string };
  };
  state: "active" | "snapshotting" | "incomplete" | "retrying" | "paused" | "failed";
  lag: { seconds: number; since: string | null };
  lastError: { at: string; code: string; message: string; skipTo?: string } | null;
  gaps?: Gap[];
  deliveredAt: string | null;
}

/** What a GET of each path under /v1/ answers. */
export interface Reads {
  me: Pick<ApiKey, "name" | "role" | "tables" | "schemas"> & { keyId?: string };
  token: { token: string; version: number };
  changes: Page<Entry>;
  "net-changes": Page<Entry> & { until: string };
  ddl: Page<Omit<Entry, "op">>;
  activity: Activity;
  rows: Page<RowState>;
  transactions: Page<Transaction>;
  [path: `transactions/${string}`]: Transaction;
  tables: Page<TableInfo>;
  [path: `tables/${string}`]: TableInfo;
  schemas: Page<TrackedSchema>;
  keys: Page<ApiKey>;
  retention: { retention: string; archiveAfter?: string; autoCleanup: boolean };
  archive: Archive;
  attribution: Attribution;
  "foreign-keys": Page<ForeignKey>;
  subscriptions: Page<Subscription>;
  collections: Page<Collection>;
  [path: `collections/${string}`]: Collection;
  sync: Page<SyncItem>;
  "integrity/digest": { digest: string; version: number };
  "admin-events": Page<AdminEvent>;
}

declare global {
  interface JSON {
    parse(text: string, reviver: (key: string, value: unknown, context: { source?: string }) => unknown): unknown;
    rawJSON(text: string): ExactNumber;
    isRawJSON(value: unknown): boolean;
  }
}
