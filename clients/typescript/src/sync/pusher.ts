import { TidemarkError, type Schemas } from "../api.js";
import { resolve, type OnConflict } from "../writes/conflicts.js";
import { seal } from "../writes/kept.js";
import { holdsOthersKey, refersTo, surelyNeeds } from "../writes/dependents.js";
import type { Description, Outcome, Queued } from "../events.js";
import type { Transaction } from "../model.js";
import type { Remote } from "./remote.js";
import type { Replica } from "../replica.js";
import { serial } from "../serial.js";

type Result = Schemas["PushResult"];

/** Sends the queue to the server, in order, and records what became of each transaction. */
export class Pusher {
  private readonly inTurn = serial();

  constructor(
    private readonly replica: Replica,
    private readonly remote: Remote,
    private readonly onConflict: OnConflict = () => undefined,
  ) {}

  /**
   * Pushes the oldest transactions. `"restored"` says that the server has lost earlier ones, and takes no more until a
   * pull has queued those again.
   */
  pushBatch(): Promise<"sent" | "empty" | "restored"> {
    return this.alone(async () => {
      const { state } = this.replica;
      await this.replica.refresh();
      await this.skipDependents(() => this.remote.describe());
      const batch = state.queue.nextBatch();
      if (!state.clientId || batch.length === 0) return "empty";
      // A batch ends before a transaction that waits for a key, so no insert is left that could bring this one.
      const orphans = batch.filter(holdsOthersKey);
      if (orphans.length === 0) return this.send(state.clientId, batch);
      await this.skip(orphans);
      return "sent";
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
      await this.replica.storage.exclusive(async () => {
        working = work();
        await working;
      });
      return working ?? work();
    });
  }

  /** A row whose key was taken belongs to somebody else, and must not get the children or edits meant for ours. */
  private async skipDependents(askForLinks: () => Promise<Description>): Promise<void> {
    let links: Description | undefined;
    for (;;) {
      const { unanswered } = this.replica.state.queue;
      const doubted = unanswered.filter(({ lacks }) => lacks);
      const needs = (test: typeof surelyNeeds) =>
        doubted.filter((transaction) => transaction.lacks?.some((row) => test(transaction, row)));
      let skipped = [...new Set([...unanswered.filter(({ outdated }) => outdated), ...needs(surelyNeeds)])];
      if (skipped.length === 0 && doubted.length > 0) {
        const known = (links ??= await askForLinks());
        skipped = needs((transaction, row) => refersTo(transaction, row, known));
      }
      if (skipped.length === 0) return;
      await this.skip(skipped);
    }
  }

  private skip(transactions: Transaction[]): Promise<void> {
    return this.record(transactions.map(({ id }) => ({ id, type: "failed", status: "skipped", problem: undefined })));
  }

  private async send(clientId: string, batch: Queued[]): Promise<"sent" | "restored"> {
    const { state } = this.replica;
    const [dependsOn, token] = [state.queue.lastApplied, state.pulled.token];
    let answer: Schemas["PushResponse"];
    try {
      answer = await this.remote.push(clientId, batch, dependsOn);
    } catch (error) {
      if (!isRefusedBody(error)) throw error;
      // One transaction that can never be sent must not hold up the others for good.
      if (batch.length > 1) return this.send(clientId, batch.slice(0, batch.length >> 1));
      await this.record(batch.map(({ id }) => ({ id, type: "failed", status: "rejected", problem: error.problem })));
      return "sent";
    }

    const { results, keepKey } = answer;
    if (dependsOn && results.some(({ status }) => status === "skipped")) {
      const { applied } = await this.remote.receipts(clientId, [dependsOn]);
      await this.replica.refresh();
      // A pull may have dealt with the restore meanwhile.
      if (state.pulled.token !== token || state.queue.lastApplied !== dependsOn) return "sent";
      if (!applied.has(dependsOn)) {
        await this.replica.record(({ pulled }) => (pulled.reloading ? undefined : { type: "reload" }));
        return "restored";
      }
    }

    const outcomes: Outcome[] = [];
    try {
      for (const transaction of batch) {
        const result = results.find(({ id }) => id === transaction.id);
        outcomes.push(await this.outcomeOf(transaction, result, keepKey));
      }
    } finally {
      await this.record(outcomes);
    }
    return "sent";
  }

  private async outcomeOf(transaction: Queued, result: Result | undefined, keepKey: string): Promise<Outcome> {
    const { id } = transaction;
    const problem = result?.problem;
    switch (result?.status) {
      case "applied": {
        const applied = { version: result.version ?? 0, rows: result.rows };
        return { id, type: "applied", ...applied, kept: seal(transaction, applied, keepKey) };
      }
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
