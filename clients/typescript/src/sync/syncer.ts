import type { OnConflict } from "../writes/conflicts.js";
import { Loop } from "./loop.js";
import { Puller } from "./puller.js";
import { Pusher } from "./pusher.js";
import { Receipts } from "./receipts.js";
import type { Remote } from "./remote.js";
import type { Replica } from "../replica.js";

export type Connection = "connecting" | "online" | "offline" | "closed";

/** Decides when to push and pull, and knows how that last went. */
export class Syncer {
  connection: Connection = "connecting";
  private readonly errors: { push?: Error; pull?: Error } = {};
  private readonly puller: Puller;
  private readonly pusher: Pusher;
  private loops: Loop[] = [];
  /** Undefined outside a browser's window. */
  private readonly page = typeof document === "undefined" ? undefined : document;

  constructor(
    private readonly replica: Replica,
    private readonly remote: Remote,
    onConflict: OnConflict | undefined,
    private readonly onChange: () => void,
  ) {
    this.pusher = new Pusher(replica, remote, onConflict);
    this.puller = new Puller(replica, remote, new Receipts(replica, remote, this.pusher));
  }

  get error(): Error | undefined {
    return this.errors.pull ?? this.errors.push;
  }

  start(): void {
    const { state } = this.replica;
    this.loops = [
      new Loop(
        () => state.queue.saved.some(({ applied }) => !applied),
        () => this.push(),
      ),
      // A hidden tab does not wait for changes: a browser allows a host only six HTTP/1.1 connections.
      new Loop(
        () => !this.page?.hidden || state.pulled.reloading,
        () => (this.connection === "online" && !state.pulled.reloading ? this.poll() : this.pull()),
      ),
    ];
    for (const loop of this.loops) void loop.run();
    this.page?.addEventListener("visibilitychange", this.retryNow);
    this.page?.defaultView?.addEventListener("online", this.retryNow);
    this.page?.defaultView?.addEventListener("offline", this.interrupt);
  }

  async sync(): Promise<void> {
    // A pull that finds a restored database queues writes again.
    do {
      await this.push();
      await this.pull();
    } while (this.replica.state.queue.saved.some(({ applied }) => !applied));
    this.retryNow();
  }

  async cancel(id: string): Promise<boolean> {
    const cancelled = await this.pusher.cancel(id);
    this.retryNow();
    return cancelled;
  }

  /** Says that the replica changed. */
  notify(): void {
    this.puller.notify();
    if (this.replica.state.queue.saved.length === 0) this.errors.push = undefined;
    for (const loop of this.loops) loop.notify();
  }

  stop(): void {
    this.connection = "closed";
    for (const loop of this.loops) loop.stop();
    this.remote.close();
    this.page?.removeEventListener("visibilitychange", this.retryNow);
    this.page?.defaultView?.removeEventListener("online", this.retryNow);
    this.page?.defaultView?.removeEventListener("offline", this.interrupt);
  }

  private readonly retryNow = () => {
    for (const loop of this.loops) loop.retryNow();
  };

  private readonly interrupt = () => {
    this.remote.interrupt();
  };

  private push(): Promise<void> {
    const drain = async () => {
      for (;;) {
        await this.puller.overtaking;
        const step = await this.pusher.pushBatch();
        if (step === "empty") return;
        if (step === "restored") await this.pull();
      }
    };
    return this.report("push", drain());
  }

  pull(): Promise<void> {
    return this.report("pull", this.puller.catchUp());
  }

  private poll(): Promise<void> {
    return this.report("pull", this.puller.poll());
  }

  private async report(direction: "push" | "pull", work: Promise<void>): Promise<void> {
    let error: Error | undefined;
    try {
      await work;
    } catch (thrown) {
      error = thrown instanceof Error ? thrown : new Error(String(thrown));
    }
    if (this.connection !== "closed") {
      const recovered = direction === "pull" && !error && this.connection === "offline";
      this.errors[direction] = error;
      if (direction === "pull") this.connection = error ? "offline" : "online";
      if (recovered) this.retryNow();
      this.onChange();
    }
    if (error) throw error;
  }
}
