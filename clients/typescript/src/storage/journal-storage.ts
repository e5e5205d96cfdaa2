import type { Event } from "../events.js";
import { jsonText } from "../json.js";
import type { State } from "../state.js";
import type { EventExtras, ReplicaStorage } from "./replica-storage.js";
import { explained, parseStored } from "./storage-error.js";
import type { Journal } from "./storage.js";

/** Reading an entry costs about as much as reading this many rows. */
const ENTRY_WEIGHT = 20;
const MIN_WEIGHT_TO_COMPACT = 5000;

/** Keeps the events themselves, as texts. */
export class JournalStorage implements ReplicaStorage {
  private position = 0;
  /** The journal's size, in rows. */
  private weight = 0;

  constructor(private readonly journal: Journal) {}

  async read(): Promise<Event[]> {
    const entries = await this.journal.read(this.position).catch(rethrow);
    const events = entries.map(({ text }) => parseStored(text) as Event);
    for (const event of events) this.weigh(event);
    this.position = entries.at(-1)?.position ?? this.position;
    return events;
  }

  async append(event: Event, { text = jsonText(event) }: EventExtras): Promise<Event[] | undefined> {
    if (!(await this.journal.append(this.position, [text]).catch(rethrow))) return undefined;
    this.position++;
    this.weigh(event);
    if (event.type === "erase") await this.journal.trim(this.position - 1);
    return [event];
  }

  /** Rewrites the journal once it is twice the size of what it describes, which keeps the cost per change constant. */
  async tidy(state: State): Promise<void> {
    const { clientId, pulled, queue } = state;
    const needed = pulled.rowCount + pulled.received + queue.saved.length * ENTRY_WEIGHT + queue.kept.length;
    if (!clientId || this.weight < 2 * needed + MIN_WEIGHT_TO_COMPACT) return;
    const texts = Array.from(state.snapshot(clientId), (event) => jsonText(event));
    const replaced = this.position;
    if (!(await this.journal.append(replaced, texts).catch(rethrow))) return;
    this.position += texts.length;
    this.weight = needed;
    await this.journal.trim(replaced);
  }

  watch(listener: () => void): void {
    this.journal.watch?.(listener);
  }

  exclusive(work: () => Promise<void>): Promise<void> {
    return this.journal.exclusive?.(work) ?? work();
  }

  close(): Promise<void> {
    this.journal.close?.();
    return Promise.resolve();
  }

  private weigh(event: Event): void {
    if (event.type === "snapshot") this.weight = 0;
    this.weight += ENTRY_WEIGHT + rowsIn(event);
  }
}

function rethrow(error: unknown): never {
  throw explained(error);
}

function rowsIn(event: Event): number {
  if (event.type === "page") return event.page.items.length;
  if (event.type === "staged") return event.items.length;
  if (event.type === "write") return event.transactions.length;
  return event.type === "rows" ? event.rows.length : 0;
}
