import type { Page, Queued, Restore } from "../events.js";
import { rowMutations } from "../model.js";
import type { Replica } from "../replica.js";
import { unseal } from "../writes/kept.js";
import { BATCH_TRANSACTIONS } from "../writes/queue.js";
import type { Pusher } from "./pusher.js";
import type { Remote } from "./remote.js";

/** Compares the queue with what the server has applied, before pulled rows are shown under it. */
export class Receipts {
  constructor(
    private readonly replica: Replica,
    private readonly remote: Remote,
    private readonly pusher: Pusher,
  ) {}

  /**
   * Gets the answer for each transaction that applied unknown to the device: the pulled rows may hold it, and it would
   * show twice. Returns those that a restore has undone, to be queued again as the restored rows are shown, or
   * `"too early"` if the rows must not be shown before a further pull.
   */
  async reconcile(last: Page): Promise<Restore | "too early" | undefined> {
    await this.replica.refresh();
    const { clientId, queue, pulled } = this.replica.state;
    const { answered } = queue;
    const sent = queue.unanswered.slice(0, BATCH_TRANSACTIONS);
    // A pull has included the kept ones, so a restore that undoes one also ends the position, and a reload follows.
    const kept = pulled.reloading ? await this.replica.kept() : [];
    const ids = [...kept, ...answered, ...sent].map(({ id }) => id);
    if (!clientId || ids.length === 0) return undefined;

    const { applied, keepKey } = await this.remote.receipts(clientId, ids);
    await this.getAnswers(applied);
    if (this.mayHoldAnAmount(last, applied)) return "too early";
    // Another key means a new installation, which has no receipts even if the app's tables still hold the writes.
    const lost = new Map<string, Queued | undefined>();
    for (const entry of kept) if (!applied.has(entry.id)) lost.set(entry.id, unseal(entry, keepKey));
    for (const queued of answered.filter(({ id }) => !applied.has(id))) {
      const entry = queued.applied?.kept;
      lost.set(queued.id, !entry || unseal(entry, keepKey) ? queued : undefined);
    }
    if (lost.size === 0) return undefined;
    return {
      undone: [...lost.values()].filter((transaction) => transaction !== undefined),
      unreadable: [...lost.keys()].filter((id) => !lost.get(id)),
      description: await this.remote.describe(),
    };
  }

  /** An answer's version may be later than its commit, so rows of an earlier version may hold its amounts already. */
  private mayHoldAnAmount({ version = 0, items }: Page, receipts: Set<string>): boolean {
    const { queue, pulled } = this.replica.state;
    const changes = (table: string) => pulled.received > 0 || items.some((item) => item.table === table);
    return queue.saved.some(
      (transaction) =>
        receipts.has(transaction.id) &&
        (transaction.applied?.version ?? 0) > version &&
        rowMutations(transaction).some(({ table, add }) => add && changes(table)),
    );
  }

  private async getAnswers(applied: Set<string>): Promise<void> {
    const awaited = () => this.replica.state.queue.unanswered.some(({ id }) => applied.has(id));
    try {
      while (awaited() && (await this.pusher.pushBatch()) === "sent");
    } catch (error) {
      // A later transaction of the batch may be held up, and that must not stop pulls.
      if (awaited()) throw error;
    }
  }
}
