import { Draft, type Amounts, type TableOf, type Writer } from "./writes/draft.js";
import type { Params } from "./events.js";
import { asJson, idOf, type Failure, type Row, type RowName, type Transaction } from "./model.js";
import { checkOptions, type StoreOptions } from "./options.js";
import { rowWithKeys } from "./writes/provisional.js";
import { Remote } from "./sync/remote.js";
import { Replica } from "./replica.js";
import { Syncer, type Connection } from "./sync/syncer.js";
import type { SqlParameter } from "./sqlite/queries.js";
import { JournalStorage } from "./storage/journal-storage.js";
import { TableKeys } from "./table-keys.js";
import { reportUncaught, Watcher } from "./watcher.js";

export interface Status {
  /** `offline` means that the last pull failed, for the reason in `error`. */
  readonly connection: Connection;
  /** The first load has ended, in this run of the app or an earlier one. */
  readonly loaded: boolean;
  /** Rows received and not shown yet: the progress of a first load, a reload or a long catch-up. */
  readonly received: number;
  /** Transactions that the server has not answered for. */
  readonly pending: number;
  readonly failures: readonly Failure[];
  /** Rows that the user has, but that are too large for the server to send. */
  readonly tooLarge: readonly RowName[];
  /** Why pulling or pushing is failing, until it works again. */
  readonly error: Error | undefined;
}

/** Opens the user's replica, with no need of the network, and starts syncing it. */
export async function openStore<Tables = Record<string, Row>>(
  options: StoreOptions<NoInfer<Tables>>,
): Promise<Store<Tables>> {
  checkOptions(options);
  const { url, collection, user, storage, keys, inMemory = Object.keys(keys), indexes = {} } = options;
  const name = `tidemark ${JSON.stringify([url.replace(/\/$/, ""), collection, user])}`;
  const replica = new Replica(
    typeof storage === "function"
      ? new JournalStorage(await storage(name))
      : await storage.open(name, { keys, inMemory, indexes }),
  );
  const store = new Store<Tables>(replica, options);
  try {
    await store.open(options);
  } catch (error) {
    await store.close();
    throw error;
  }
  return store;
}

/** A read returns the same object until what it reads changes, as React's `useSyncExternalStore` requires. */
export class Store<Tables = Record<string, Row>> {
  private readonly listeners = new Set<() => void>();
  private readonly watchers = new Set<Watcher>();
  private readonly keys: TableKeys;
  private readonly syncer: Syncer;
  private lastStatus: Status | undefined;
  private lastQueued: readonly Transaction[] = [];

  constructor(
    private readonly replica: Replica,
    options: StoreOptions<Tables>,
  ) {
    this.keys = new TableKeys(options.keys);
    this.syncer = new Syncer(replica, new Remote(options), options.onConflict, this.changed);
  }

  /** Calls the listener after any change to rows or status. Returns the function that stops it. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly status = (): Status => {
    const { pulled, queue } = this.replica.state;
    const status: Status = {
      connection: this.syncer.connection,
      loaded: pulled.version !== undefined,
      received: pulled.received,
      pending: queue.pending,
      failures: queue.failures,
      tooLarge: pulled.tooLarge,
      error: this.syncer.error,
    };
    const last = this.lastStatus;
    const unchanged = last && (Object.keys(status) as (keyof Status)[]).every((name) => status[name] === last[name]);
    return unchanged ? last : (this.lastStatus = status);
  };

  /** The table's rows, in no particular order. */
  rows<Table extends TableOf<Tables>>(table: Table): readonly Readonly<Tables[Table]>[] {
    this.checkHeld(table);
    return this.replica.state.rows(table) as readonly Tables[Table][];
  }

  get<Table extends TableOf<Tables>>(table: Table, key: Partial<Tables[Table]>): Readonly<Tables[Table]> | undefined {
    this.checkHeld(table);
    const { state } = this.replica;
    const id = idOf(rowWithKeys(this.keys.require(table, key), state.queue.chosenKeys));
    return state.get(table, id) as Tables[Table] | undefined;
  }

  /** Runs a `select` on the device's tables: one commit of the server, with every write made so far on top. */
  async query<Result = Row>(sql: string, parameters: readonly SqlParameter[] = []): Promise<Result[]> {
    const result = await this.replica.query(sql, parameters);
    if (result.error) throw result.error;
    return result.rows as Result[];
  }

  /** Gives a query's rows now, and whenever a table that it reads has changed. Returns the function that stops it. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller says what its SQL selects
  watch<Result = Row>(
    sql: string,
    parameters: readonly SqlParameter[],
    onRows: (rows: Result[]) => void,
    onError: (error: Error) => void = reportUncaught,
  ): () => void {
    const watcher = new Watcher(this.replica, { sql, parameters, onRows: onRows as (rows: Row[]) => void, onError });
    this.watchers.add(watcher);
    watcher.check();
    return () => {
      watcher.stop();
      this.watchers.delete(watcher);
    };
  }

  /** The transactions that the server has not answered for, oldest first. */
  queued(): readonly Transaction[] {
    const { unanswered, unsaved } = this.replica.state.queue;
    const queued = [...unanswered, ...unsaved];
    const last = this.lastQueued;
    const unchanged = last.length === queued.length && queued.every((transaction, i) => transaction === last[i]);
    return unchanged ? last : (this.lastQueued = queued);
  }

  /** Chooses the part of the collection that this device wants, in all its tabs. The next pull brings the difference. */
  async setParams(wanted: Params): Promise<void> {
    const params = JSON.stringify(asJson(wanted));
    await this.replica.record((state) => (state.params === params ? undefined : { type: "params", params }));
  }

  /** Makes changes that apply together or not at all. Reads after this call see them. They are durable when it resolves. */
  async transact<Result>(write: (writer: Writer<Tables>) => Result): Promise<Result> {
    const draft = new Draft(this.keys, this.replica.state.queue.chosenKeys);
    const result = write(draft as unknown as Writer<Tables>);
    if (result instanceof Promise) throw new TypeError("The function given to transact must not be async.");
    await this.replica.write(draft);
    return result;
  }

  insert<Table extends TableOf<Tables>>(table: Table, row: Partial<Tables[Table]>): Promise<Tables[Table]> {
    return this.transact((writer) => writer.insert(table, row));
  }

  update<Table extends TableOf<Tables>>(
    table: Table,
    key: Partial<Tables[Table]>,
    values: Partial<Tables[Table]>,
  ): Promise<void> {
    return this.transact((writer) => writer.update(table, key, values));
  }

  delete<Table extends TableOf<Tables>>(table: Table, key: Partial<Tables[Table]>): Promise<void> {
    return this.transact((writer) => writer.delete(table, key));
  }

  add<Table extends TableOf<Tables>>(
    table: Table,
    key: Partial<Tables[Table]>,
    amounts: Amounts<Tables[Table]>,
  ): Promise<void> {
    return this.transact((writer) => writer.add(table, key, amounts));
  }

  call(name: string, args?: Row): Promise<void> {
    return this.transact((writer) => writer.call(name, args));
  }

  /**
   * Undoes a queued transaction, and skips those that need a row that it inserts. Resolves to false if the server has
   * answered for it. One whose answer was lost may have applied all the same, and then shows with the next pull.
   */
  cancel(id: string): Promise<boolean> {
    return this.syncer.cancel(id);
  }

  /** Pushes the queue and pulls up to the present, now. Rejects if either fails. */
  sync(): Promise<void> {
    return this.syncer.sync();
  }

  /** Pulls up to the present, now, and leaves the queue as it is unless an answer was lost. */
  pull(): Promise<void> {
    return this.syncer.pull();
  }

  /** Removes an entry from `status().failures`. */
  async dismiss(id: string): Promise<void> {
    await this.replica.record(() => ({ type: "dismiss", id }));
  }

  /** Stops syncing. The replica and its queue stay in storage. */
  async close(): Promise<void> {
    this.syncer.stop();
    await this.replica.close();
    this.changed();
  }

  /** For signing out: removes the user's rows and unpushed writes from the device, and closes the store in every tab. */
  async erase(): Promise<void> {
    this.syncer.stop();
    await this.replica.erase();
    await this.close();
  }

  /** @internal */
  async open({ live = true, params }: StoreOptions<Tables>): Promise<void> {
    this.replica.onChange = this.changed;
    this.replica.onErased = () => this.syncer.stop();
    // A failed read is tried again, and reported, by the next pull or push.
    this.replica.storage.watch(() => void this.replica.refresh().catch(() => undefined));
    await this.replica.open();
    if (params) await this.setParams(params);
    if (live) this.syncer.start();
  }

  private checkHeld(table: string): void {
    this.keys.columnsOf(table);
    if (!this.replica.state.holds(table)) throw new TypeError(`${table} is not listed in "inMemory". Use query().`);
  }

  private readonly changed = () => {
    for (const watcher of this.watchers) watcher.check();
    this.syncer.notify();
    for (const listener of [...this.listeners]) {
      try {
        listener();
      } catch (error) {
        reportUncaught(error);
      }
    }
  };
}
