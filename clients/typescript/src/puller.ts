import { TidemarkError } from "./api.js";
import type { Page } from "./events.js";
import type { Received, Remote } from "./remote.js";
import type { Replica } from "./replica.js";
import { serial } from "./serial.js";

/** Under the 30 seconds after which some proxies drop a silent request. */
const WAIT_SECONDS = 25;

/** Brings pages from the server into the replica. */
export class Puller {
  private readonly inTurn = serial();
  private waiting: { params: string | undefined; stale: AbortController } | undefined;

  constructor(
    private readonly replica: Replica,
    private readonly remote: Remote,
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
      await this.follow(WAIT_SECONDS, stale.signal);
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
    const { params } = this.replica.state;
    const start = this.replica.state.pulled.token;
    let since = start;
    let received: Received;
    try {
      let request = this.remote.pull(since, params, wait, stale);
      for (;;) {
        received = await request;
        const { next, hasMore } = received.page;
        if (hasMore) {
          // The next page downloads while this one is stored. If storing fails, nobody awaits it.
          request = this.remote.pull(next, params);
          request.catch(() => undefined);
        }
        if (!(await this.store(since, params, received))) return undefined;
        if (!hasMore) break;
        since = next;
      }
    } catch (error) {
      if (since === undefined || !isUnusableToken(error)) throw error;
      const resend = error.problem?.code !== "token_expired";
      await this.replica.record(({ pulled }) => (pulled.token === since ? { type: "reload", resend } : undefined));
      // If even a fresh load is refused, the next one waits for the caller's backoff.
      if (start === undefined) throw error;
      return undefined;
    }
    await this.replica.compact();
    return received.page;
  }

  private store(since: string | undefined, params: string | undefined, { page, text }: Received): Promise<boolean> {
    return this.replica.record(
      (state) => (state.pulled.token === since && state.params === params ? { type: "page", page } : undefined),
      `{"type":"page","page":${text}}`,
    );
  }
}

function isUnusableToken(error: unknown): error is TidemarkError {
  if (!(error instanceof TidemarkError) || !error.problem) return false;
  return error.status === 410 || ["invalid_token", "token_scope_mismatch"].includes(error.problem.code);
}
