import { jwtDecode } from "jwt-decode";
import { bodyOf, createApi, type Api, type ApiOptions, type Schemas } from "../api.js";
import type { Description, Page } from "../events.js";
import { jsonText, parseJson } from "../json.js";
import type { Transaction } from "../model.js";
import { toWire } from "../writes/wire.js";

/** A connection that died without a word is given up after this long, beyond any wait that was asked for. */
const TIMEOUT_SECONDS = 120;
const RECEIPTS_PER_CALL = 10_000;

interface RemoteOptions extends ApiOptions {
  collection: string;
  user: string;
  pageSize?: number;
}

export interface Received {
  page: Page;
  /** The page as it was sent, which is stored without encoding it again. */
  text: string;
}

/** One user's calls on one collection. */
export class Remote {
  private readonly api: Api;
  private readonly running = new Set<AbortController>();
  private jwt: string | undefined;
  private closed = false;

  constructor(private readonly options: RemoteOptions) {
    this.api = createApi({ ...options, token: ({ refresh }) => this.token(refresh) });
  }

  async pull(since: string | undefined, params: string | undefined, wait = 0, stale?: AbortSignal): Promise<Received> {
    const { collection, pageSize: limit = 5000 } = this.options;
    const query = { collection, since, params, features: "alter", limit, wait: wait || undefined };
    const text = await this.call(
      wait,
      (signal) => this.api.GET("/v1/sync", { params: { query }, parseAs: "text", signal }),
      stale,
    );
    const page = parseJson(text) as Partial<Page>;
    // A captive portal answers 200 too, and whatever is stored is replayed at every start.
    if (!Array.isArray(page.items) || !page.next) throw new Error("The answer is not a page from Tidemark.");
    return { page: page as Page, text };
  }

  async push(clientId: string, batch: Transaction[], dependsOn: string | undefined): Promise<Schemas["PushResponse"]> {
    const transactions = batch.map((transaction) => ({
      ...toWire(transaction),
      dependsOn: dependsOn ? [dependsOn] : [],
    }));
    const body = { collection: this.options.collection, clientId, transactions };
    const text = await this.call(0, (signal) =>
      this.api.POST("/v1/push", { body, bodySerializer: jsonText, parseAs: "text", signal }),
    );
    return parseJson(text) as Schemas["PushResponse"];
  }

  /** Which of these transactions the database has. */
  async receipts(clientId: string, ids: string[]): Promise<{ applied: Set<string>; keepKey: string }> {
    const receipts = { applied: new Set<string>(), keepKey: "" };
    for (let start = 0; start < ids.length; start += RECEIPTS_PER_CALL) {
      const body = { clientId, ids: ids.slice(start, start + RECEIPTS_PER_CALL) };
      const { applied, keepKey } = await this.call(0, (signal) => this.api.POST("/v1/push/receipts", { body, signal }));
      for (const id of applied) receipts.applied.add(id);
      receipts.keepKey = keepKey;
    }
    return receipts;
  }

  async describe(): Promise<Description> {
    const params = { path: { name: this.options.collection } };
    return (await this.call(0, (signal) => this.api.GET("/v1/collections/{name}/tables", { params, signal }))).tables;
  }

  /** Fails the calls that are running. */
  interrupt(): void {
    for (const call of this.running) call.abort();
  }

  close(): void {
    this.closed = true;
    this.interrupt();
  }

  private async call<Body>(
    wait: number,
    send: (signal: AbortSignal) => Promise<{ data?: Body }>,
    stale?: AbortSignal,
  ): Promise<Body> {
    if (this.closed) throw new Error("The store is closed.");
    const call = new AbortController();
    stale?.addEventListener("abort", call.abort.bind(call));
    const timer = setTimeout(call.abort.bind(call), (wait + TIMEOUT_SECONDS) * 1000);
    // The race also ends a call whose token function never returns.
    const aborted = new Promise<never>((_, reject) => {
      call.signal.addEventListener("abort", () => {
        reject(new Error("The request timed out or was interrupted."));
      });
    });
    this.running.add(call);
    try {
      return bodyOf(await Promise.race([send(call.signal), aborted]));
    } finally {
      clearTimeout(timer);
      this.running.delete(call);
    }
  }

  private async token(refresh: boolean): Promise<string> {
    if (this.jwt && !refresh) return this.jwt;
    const { token, user } = this.options;
    const jwt = typeof token === "string" ? token : await token({ refresh });
    // Otherwise a change of sign-in would pull one user's rows into another's replica, and push under the wrong name.
    if (subjectOf(jwt) !== user) throw new Error(`The token is not a JWT whose "sub" is this store's user.`);
    return (this.jwt = jwt);
  }
}

function subjectOf(jwt: string): string | undefined {
  try {
    return jwtDecode(jwt).sub;
  } catch {
    return undefined;
  }
}
