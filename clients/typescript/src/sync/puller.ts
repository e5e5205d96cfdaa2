import { TidemarkError } from "../api.js";
import type { Event, Page } from "../events.js";
import type { Receipts } from "./receipts.js";
import type { Received, Remote } from "./remote.js";
import type { Replica } from "../replica.js";
import { serial } from "../serial.js";

/** Under the 30 seconds after which some proxies drop a silent request. */
const WAIT_SECONDS = 25;

interface Asked {
  since: string | undefined;
  params: string | undefined;
  afterRestore: boolean;
}

/** Brings pages from the server into the replica. */
export class Puller {
  /** Pushing waits for this, or a stream of writes could keep pulled rows from ever being shown. */
  overtaking: Promise<unknown> | undefined;
  /** Receipts have shown a restore. A page that was asked for before that may still hold the undone writes. */
  private restoreSeen = false;
  private readonly inTurn = serial();
  private waiting: { params: string | undefined; stale: AbortController } | undefined;

  constructor(
    private readonly replica: Replica,
    private readonly remote: Remote,
    private readonly receipts: Receipts,
  ) {}

  /** Resolves once the replica covers everything that was committed before the call. */
  catchUp(): Promise<void> {
    return this.inTurn(async () => {
      await this.replica.refresh();
      // A run that began before the call may end at an old commit. The one after it cannot.
      if ((await this.followToEnd()).behind) await this.followToEnd();
    });
  }

  /** Waits for changes and takes them in, or returns after a while with none. */
  async poll(): Promise<void> {
    const stale = new AbortController();
    this.waiting = { params: this.replica.state.params, stale };
    try {
      await this.follow(this.restoreSeen || this.replica.state.pulled.received > 0 ? 0 : WAIT_SECONDS, stale.signal);
    } catch (error) {
      if (!stale.signal.aborted) throw error;
    }
  }

  /** Says that the replica changed. A poll with former params would wait for the wrong rows. */
  notify(): void {
    if (this.waiting?.params !== this.replica.state.params) this.waiting?.stale.abort();
  }

  private async followToEnd(): Promise<Page> {
    for (;;) {
      const last = await this.follow(0);
      if (last) return last;
    }
  }

  /** Reads pages and returns the last, or nothing if the replica moved meanwhile or has to be loaded again. */
  private async follow(wait: number, stale?: AbortSignal): Promise<Page | undefined> {
    const last = await this.readRun(wait, stale);
    if (!last?.hasMore) return last;
    const overtaking = this.overtake(last);
    this.overtaking = overtaking.catch(() => undefined);
    return overtaking;
  }

  /** Pulls on from a run that was too early to show. */
  private async overtake(early: Page): Promise<Page | undefined> {
    const last = await this.readRun(0);
    if (!last?.hasMore) return last;
    if (last.version === early.version) throw new Error("The server has yet to send a write that it has applied.");
    return this.overtake(last);
  }

  /** The last page has `hasMore` set if the run was too early to show. */
  private async readRun(wait: number, stale?: AbortSignal): Promise<Page | undefined> {
    const { params } = this.replica.state;
    const start = this.replica.state.pulled.token;
    const afterRestore = this.restoreSeen;
    let since = start;
    let stored: Page | undefined;
    try {
      let request = this.remote.pull(since, params, wait, stale);
      for (;;) {
        const received = await request;
        const { next, hasMore } = received.page;
        if (hasMore) {
          // The next page downloads while this one is stored. If storing fails, nobody awaits it.
          request = this.remote.pull(next, params);
          request.catch(() => undefined);
        }
        stored = await this.store(received, { since, params, afterRestore });
        if (!stored) return undefined;
        if (!hasMore) break;
        since = next;
      }
    } catch (error) {
      if (since === undefined || !isUnusableToken(error)) throw error;
      await this.replica.record(({ pulled }) => (pulled.token === since ? { type: "reload" } : undefined));
      // If even a fresh load is refused, the next one waits for the caller's backoff.
      if (start === undefined) throw error;
      return undefined;
    }
    await this.replica.tidy();
    return stored;
  }

  /** Returns the page as it was stored, or nothing if it has to be asked for again. */
  private async store({ page, text }: Received, { since, params, afterRestore }: Asked): Promise<Page | undefined> {
    const description = this.replica.storage.tables?.needsDescription(page) ? await this.remote.describe() : undefined;
    const found = page.hasMore ? undefined : await this.receipts.reconcile(page);
    if (!page.hasMore) this.restoreSeen = typeof found === "object" && !afterRestore;
    if (!page.hasMore && this.restoreSeen) return undefined;
    const event: Event =
      found === "too early"
        ? { type: "page", page: { ...page, hasMore: true } }
        : { type: "page", page, restore: found };
    const recorded = await this.replica.record(
      (state) => (state.pulled.token === since && state.params === params ? event : undefined),
      { text: found ? undefined : `{"type":"page","page":${text}}`, description },
    );
    return recorded ? event.page : undefined;
  }
}

function isUnusableToken(error: unknown): error is TidemarkError {
  if (!(error instanceof TidemarkError) || !error.problem) return false;
  return error.status === 410 || ["invalid_token", "token_scope_mismatch"].includes(error.problem.code);
}
