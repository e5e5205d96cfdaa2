import type { Row } from "../model.js";
import { serial } from "../serial.js";
import type { SqliteConnection, SqliteDriver, SqlValue } from "../sqlite/driver.js";

export type WorkerRequest =
  { type: "open"; file: string } | { type: "run"; sql: string; parameters: SqlValue[] } | { type: "close" };
export type WorkerAnswer = { rows: Row[] } | { error: string };

/** A request for the file may reach a tab just before that tab gets it, so it is repeated. */
const ASK_AGAIN_MS = 50;
/** Opening the file costs more than a write, so two busy tabs would spend their time passing it back and forth. */
const GRACE_MS = 20;

/**
 * For browsers: SQLite's WASM build on the origin's private file system.
 * `startWorker` starts a module worker whose script is `import "@tidemark/client/opfs-worker"`.
 */
export function opfsDriver(startWorker: () => Worker): SqliteDriver {
  return {
    open(file) {
      if (!isSecureContext) throw new Error("Browsers offer their file system only to HTTPS pages and localhost.");
      return new OpfsConnection(file, startWorker());
    },
    async remove(file) {
      await (await navigator.storage.getDirectory()).removeEntry(file, { recursive: true });
    },
  };
}

/**
 * Only one tab can have the file open. A leader that ran everybody's statements could die with their transactions half
 * done. So each tab has its own worker, and hands the file over, between two transactions, to a tab that asks for it.
 */
class OpfsConnection implements SqliteConnection {
  private readonly channel: BroadcastChannel;
  private readonly inTurn = serial();
  private readonly answers: ((answer: WorkerAnswer) => void)[] = [];
  private workerFault: WorkerAnswer | undefined;
  private unlock: (() => void) | undefined;
  private grace: ReturnType<typeof setTimeout> | undefined;
  private onChange: (() => void) | undefined;

  constructor(
    private readonly file: string,
    private readonly worker: Worker,
  ) {
    worker.onmessage = ({ data }: MessageEvent<WorkerAnswer>) => this.answers.shift()?.(data);
    worker.onerror = ({ message }) => {
      this.workerFault = { error: `SQLite's worker failed: ${message || "its script did not load"}` };
      for (const answer of this.answers.splice(0)) answer(this.workerFault);
    };
    this.channel = new BroadcastChannel(file);
    this.channel.onmessage = ({ data }) => (data === "wanted" ? this.handOverSoon() : this.onChange?.());
    document.addEventListener("visibilitychange", this.handOver);
  }

  readonly tabs = {
    withFile: <Result>(work: (reopened: boolean) => Promise<Result>) =>
      this.inTurn(async () => {
        const reopened = !this.unlock;
        if (reopened) await this.take();
        // A browser may freeze a hidden tab, which could then not answer a request for the file.
        if (document.hidden) this.handOver();
        return work(reopened);
      }),
    exclusive: async (work: () => Promise<void>) => navigator.locks.request(`${this.file} push`, work),
    announce: () => this.channel.postMessage("changed"),
    watch: (listener: () => void) => {
      this.onChange = listener;
    },
  };

  run(sql: string, parameters: SqlValue[]): Promise<Row[]> {
    return this.send({ type: "run", sql, parameters });
  }

  async close(): Promise<void> {
    document.removeEventListener("visibilitychange", this.handOver);
    await this.inTurn(() => this.release());
    this.channel.close();
    this.worker.terminate();
  }

  private async take(): Promise<void> {
    const ask = () => this.channel.postMessage("wanted");
    const asking = setInterval(ask, ASK_AGAIN_MS);
    try {
      this.unlock = await new Promise<() => void>((granted, refused) => {
        navigator.locks.request(this.file, () => new Promise<void>(granted)).catch(refused);
        ask();
      });
      await this.send({ type: "open", file: this.file });
    } catch (error) {
      await this.release();
      throw error;
    } finally {
      clearInterval(asking);
    }
  }

  private handOverSoon(): void {
    if (this.unlock) this.grace ??= setTimeout(this.handOver, GRACE_MS);
  }

  private readonly handOver = () => {
    void this.inTurn(() => this.release());
  };

  private async release(): Promise<void> {
    clearTimeout(this.grace);
    this.grace = undefined;
    if (!this.unlock) return;
    // Whatever kept the worker from closing the file is reported when it is next opened.
    await this.send({ type: "close" }).catch(() => undefined);
    this.unlock();
    this.unlock = undefined;
  }

  private async send(request: WorkerRequest): Promise<Row[]> {
    const answer =
      this.workerFault ??
      (await new Promise<WorkerAnswer>((answered) => {
        this.answers.push(answered);
        this.worker.postMessage(request);
      }));
    if ("error" in answer) throw new Error(answer.error);
    return answer.rows;
  }
}
