import { randomToken, type RxCollection, type RxReplicationWriteToMasterRow, type WithDeleted } from "rxdb";
import { replicateRxCollection, type RxReplicationState } from "rxdb/plugins/replication";
import { interval, map, skip } from "rxjs";
import { call, paramsOf, TidemarkError, type Connection, type Problem } from "./http.js";

export { TidemarkError, type Connection, type Problem } from "./http.js";

export interface Checkpoint {
  token: string;
}

export interface Rejection {
  /** The document's primary key. */
  id: string;
  problem: Problem;
}

export interface RxdbOptions<Doc> extends Connection {
  /** The table's name in SQL syntax. */
  table: string;
  rxCollection: RxCollection<Doc>;
  /**
   * Asked when a constraint or a rule refuses a write. True puts the server's document in its place. False keeps the
   * write and sends it again later, which suits a row whose parent has yet to be pushed.
   */
  discardRejected: (rejection: Rejection) => boolean | Promise<boolean>;
  /** Milliseconds between pulls. Default 5000. */
  pollMs?: number;
  /** Milliseconds before a failed request is repeated. Default 5000. */
  retryMs?: number;
  /** Documents per request, up to 1000. Default 500. */
  batchSize?: number;
}

interface Page<Doc> {
  documents: WithDeleted<Doc>[];
  checkpoint: Checkpoint;
  reload: boolean;
  hasMore: boolean;
}

/** Starts replicating one RxDB collection with one table of a Tidemark collection. */
export function replicateTidemark<Doc>(options: RxdbOptions<Doc>): RxReplicationState<Doc, Checkpoint> {
  const { batchSize = 500, pollMs = 5000, retryMs = 5000 } = options;
  const exchange = new Exchange(options, () => replication.reSync());
  const replication: RxReplicationState<Doc, Checkpoint> = replicateRxCollection<Doc, Checkpoint>({
    collection: options.rxCollection,
    replicationIdentifier: `tidemark/${options.collection}/${options.table}`,
    retryTime: retryMs,
    // Otherwise a visible tab replicates beside the leader, and their pulls and pushes do not take turns.
    toggleOnDocumentVisible: false,
    pull: {
      batchSize,
      handler: (checkpoint, limit) => exchange.inTurn(() => exchange.pull(checkpoint?.token, limit)),
      stream$: interval(pollMs).pipe(map(() => "RESYNC" as const)),
    },
    push: { batchSize, handler: (rows) => exchange.inTurn(() => exchange.push(rows)) },
  });
  // A pause makes RxDB give up the batches that it was repeating. It sends their documents in new ones.
  void replication.startPromise.then(() =>
    replication.internalReplicationState?.events.paused.pipe(skip(1)).subscribe(() => exchange.stopWaitingForPushes()),
  );
  return replication;
}

class Exchange<Doc> {
  private readonly path: string[];
  private turn: Promise<unknown> = Promise.resolve();
  private readonly batchIds = new WeakMap<object, string>();
  /** The batches that may have applied and that RxDB will send again. */
  private readonly unsettled = new Set<object>();
  /** RxDB asks for the next page before it has stored the last, so a query can miss these. */
  private readonly pulledIds = new Set<string>();
  /** RxDB drops an empty page's checkpoint. */
  private skip?: { from: string | undefined; to: string };

  constructor(
    private readonly options: RxdbOptions<Doc>,
    private readonly pullAgain: () => void,
  ) {
    this.path = ["rxdb", options.collection, options.table];
  }

  /** RxDB ignores a pulled document until its push is answered, and would never get that merged row again. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work, work);
    this.turn = result;
    return result;
  }

  async pull(stored: string | undefined, limit: number): Promise<Page<Doc>> {
    if (this.unsettled.size > 0) throw new Error("The pull waits for a push that has not gone through.");
    const since = this.skip && this.skip.from === stored ? this.skip.to : stored;
    const query: [string, string][] = [
      ["limit", String(limit)],
      ["params", paramsOf(this.options)],
    ];
    if (since !== undefined) query.push(["since", since]);
    const page = (await (await call(this.options, this.path, query)).json()) as Page<Doc>;

    if (page.reload) page.documents = [...(await this.tombstonesBeside(page.documents)), ...page.documents];
    for (const document of page.documents) {
      if (document._deleted) this.pulledIds.delete(this.idOf(document));
      else this.pulledIds.add(this.idOf(document));
    }
    this.skip = page.documents.length === 0 ? { from: stored, to: page.checkpoint.token } : undefined;
    if (page.hasMore && page.documents.length < limit) this.pullAgain();
    return page;
  }

  async push(rows: RxReplicationWriteToMasterRow<Doc>[]): Promise<WithDeleted<Doc>[]> {
    const batch = this.batchIds.get(rows) ?? randomToken(24);
    this.batchIds.set(rows, batch);
    this.unsettled.add(rows);
    const response = await call(this.options, this.path, [["batch", batch]], rows);
    const answer = (await response.json()) as { conflicts: WithDeleted<Doc>[]; rejected: Rejection[] };
    for (const rejection of answer.rejected) {
      if (!(await this.options.discardRejected(rejection))) throw new TidemarkError(rejection.problem);
    }
    this.unsettled.delete(rows);
    return answer.conflicts;
  }

  stopWaitingForPushes(): void {
    this.unsettled.clear();
  }

  /** RxDB applies no tombstone to a document with unpushed edits, so those survive a reload. */
  private async tombstonesBeside(documents: WithDeleted<Doc>[]): Promise<WithDeleted<Doc>[]> {
    const { rxCollection } = this.options;
    const gone = new Set(this.pulledIds);
    for (const local of await rxCollection.find().exec()) gone.add(local.primary);
    for (const document of documents) gone.delete(this.idOf(document));
    return [...gone].map((id) => ({ [rxCollection.schema.primaryPath]: id, _deleted: true }) as WithDeleted<Doc>);
  }

  private idOf(document: WithDeleted<Doc>): string {
    return (document as Record<string, unknown>)[this.options.rxCollection.schema.primaryPath] as string;
  }
}
