import { TidemarkError, type Schemas } from "./api.js";
import { resolve, type OnConflict } from "./conflicts.js";
import type { Outcome } from "./events.js";
import type { Transaction } from "./model.js";
import type { Remote } from "./remote.js";
import type { Replica } from "./replica.js";
import { serial } from "./serial.js";

type Result = Schemas["PushResult"];

/** Sends the queue to the server, in order, and records what became of each transaction. */
export class Pusher {
  private readonly inTurn = serial();

  constructor(
    private readonly replica: Replica,
    private readonly remote: Remote,
    private readonly onConflict: OnConflict = () => undefined,
  ) {}

  /** Resolves once the server has answered for every saved transaction. */
  drain(): Promise<void> {
    const { journal, state } = this.replica;
    const work = async () => {
      for (;;) {
        await this.replica.refresh();
        const batch = state.queue.nextBatch();
        if (!state.clientId || batch.length === 0) return;
        await this.send(state.clientId, batch);
      }
    };
    return this.inTurn(() => journal.exclusive?.(work) ?? work());
  }

  private async send(clientId: string, batch: Transaction[]): Promise<void> {
    let results: Result[];
    try {
      results = await this.remote.push(clientId, batch);
    } catch (error) {
      if (!isRefusedBody(error)) throw error;
      // One transaction that can never be sent must not hold up the others for good.
      if (batch.length > 1) for (const transaction of batch) await this.send(clientId, [transaction]);
      else
        await this.record(batch.map(({ id }) => ({ id, type: "failed", status: "rejected", problem: error.problem })));
      return;
    }

    const outcomes: Outcome[] = [];
    try {
      for (const transaction of batch) {
        const result = results.find(({ id }) => id === transaction.id);
        outcomes.push(await this.outcomeOf(transaction, result));
      }
    } finally {
      await this.record(outcomes);
    }
  }

  private async outcomeOf(transaction: Transaction, result: Result | undefined): Promise<Outcome> {
    const { id } = transaction;
    const problem = result?.problem;
    switch (result?.status) {
      case "applied":
        return { id, type: "applied", version: result.version ?? 0, rows: result.rows };
      case "rejected":
        return { id, type: "failed", status: "rejected", problem };
      case "conflict": {
        const by = await resolve(transaction, result.rows, this.onConflict);
        return by ? { id, type: "replaced", by } : { id, type: "failed", status: "conflict", problem };
      }
      default:
        throw new TidemarkError(503, problem, 0);
    }
  }

  private async record(outcomes: Outcome[]): Promise<void> {
    if (outcomes.length > 0) await this.replica.record(() => ({ type: "outcomes", outcomes }));
  }
}

function isRefusedBody(error: unknown): error is TidemarkError {
  return error instanceof TidemarkError && (error.status === 413 || error.problem?.code === "invalid_request");
}
