import type { Row } from "./model.js";
import type { Replica } from "./replica.js";
import type { SqlParameter, SqlResult } from "./sqlite/queries.js";

interface Watched {
  sql: string;
  parameters: readonly SqlParameter[];
  onRows: (rows: Row[]) => void;
  onError: (error: Error) => void;
}

/** Runs one query again whenever its last result is out of date. */
export class Watcher {
  private last: SqlResult | undefined;
  private running = false;
  private stopped = false;

  constructor(
    private readonly replica: Replica,
    private readonly watched: Watched,
  ) {}

  check(): void {
    if (this.stopped || this.running) return;
    if (this.replica.closed) {
      // A screen must not go on showing the rows of a user who has signed out.
      if (this.replica.state.clientId === undefined) this.deliver({ rows: [] });
      else if (!this.last) this.deliver({ rows: [], error: new Error("The store is closed.") });
      this.stop();
    } else if (!this.last?.isCurrent()) {
      this.running = true;
      void this.run();
    }
  }

  stop(): void {
    this.stopped = true;
  }

  private async run(): Promise<void> {
    const result = await this.replica.query(this.watched.sql, this.watched.parameters);
    this.running = false;
    if (!this.replica.closed) {
      this.last = result;
      if (!result.awaitsDescription) this.deliver(result);
    }
    this.check();
  }

  private deliver({ rows, error }: Pick<SqlResult, "rows" | "error">): void {
    if (this.stopped) return;
    try {
      if (error) this.watched.onError(error);
      else this.watched.onRows(rows);
    } catch (thrown) {
      reportUncaught(thrown);
    }
  }
}

/** Reports an error of the app's callback as an event listener's would be, so that it cannot pass for a failed write. */
export function reportUncaught(error: unknown): void {
  setTimeout(() => {
    throw error;
  });
}
