import { TidemarkError, type Schemas } from "./api.js";
import { resolve, type OnConflict } from "./conflicts.js";
import { refersTo, surelyNeeds, type TableLinks } from "./dependents.js";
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
    return this.alone(async () => {
      const { state } = this.replica;
      for (;;) {
        await this.replica.refresh();
        await this.skipDependents(() => this.remote.links());
        const batch = state.queue.nextBatch();
        if (!state.clientId || batch.length === 0) return;
        await this.send(state.clientId, batch);
      }
    });
  }

  /** Takes a transaction out of the queue, after any push that is on its way. False if that has answered for it. */
  cancel(id: string): Promise<boolean> {
    return this.alone(async () => {
      await this.replica.refresh();
      const cancelled = await this.replica.record(({ queue }) =>
        queue.unanswered.some((queued) => queued.id === id)
          ? { type: "outcomes", outcomes: [{ id, type: "replaced", by: [] }] }
          : undefined,
      );
      await this.skipDependents(() => Promise.resolve([]));
      return cancelled;
    });
  }

  private alone<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      let working: Promise<Result> | undefined;
      await this.replica.journal.exclusive?.(async () => {
        working = work();
        await working;
      });
      return working ?? work();
    });
  }

  /** A row whose key was taken belongs to somebody else, and must not get the children or edits meant for ours. */
  private async skipDependents(askForLinks: () => Promise<TableLinks>): Promise<void> {
    let links: TableLinks | undefined;
    for (;;) {
      const doubted = this.replica.state.queue.unanswered.filter(({ lacks }) => lacks);
      const needs = (test: typeof surelyNeeds) =>
        doubted.filter((transaction) => transaction.lacks?.some((row) => test(transaction, row)));
      let skipped = needs(surelyNeeds);
      if (skipped.length === 0 && doubted.length > 0) {
        const known = (links ??= await askForLinks());
        skipped = needs((transaction, row) => refersTo(transaction, row, known));
      }
      if (skipped.length === 0) return;
      await this.record(skipped.map(({ id }) => ({ id, type: "failed", status: "skipped", problem: undefined })));
    }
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
      case "skipped":
        return { id, type: "failed", status: result.status, problem };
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
