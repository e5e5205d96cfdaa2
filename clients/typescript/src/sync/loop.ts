import { TidemarkError } from "../api.js";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 30_000;

/** Repeats a step for as long as there is reason to, backing off after failures. */
export class Loop {
  private stopped = false;
  private failures = 0;
  private endPause: (() => void) | undefined;

  constructor(
    private readonly wanted: () => boolean,
    private readonly step: () => Promise<void>,
  ) {}

  async run(): Promise<void> {
    while (!this.stopped) {
      if (!this.wanted()) {
        this.failures = 0;
        await this.pause();
        continue;
      }
      try {
        await this.step();
        this.failures = 0;
      } catch (error) {
        await this.pause(delayAfter(++this.failures, error));
      }
    }
  }

  /** Says that `wanted` may have changed. Does not cut a backoff short. */
  notify(): void {
    if (this.failures === 0) this.endPause?.();
  }

  retryNow(): void {
    this.failures = 0;
    this.endPause?.();
  }

  stop(): void {
    this.stopped = true;
    this.endPause?.();
  }

  private async pause(milliseconds?: number): Promise<void> {
    if (this.stopped) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resume) => {
      this.endPause = resume;
      if (milliseconds !== undefined) timer = setTimeout(resume, milliseconds);
    });
    clearTimeout(timer);
  }
}

/** Jittered, so that the clients of a server that restarts do not all return together. */
function delayAfter(failures: number, error: unknown): number {
  const ceiling = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** (failures - 1));
  const asked = error instanceof TidemarkError ? error.retryAfterSeconds * 1000 : 0;
  return asked + ceiling * (0.5 + Math.random() / 2);
}
