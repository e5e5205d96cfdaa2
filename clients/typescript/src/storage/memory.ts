import { numbered, type Entry, type Storage } from "./storage.js";

/** Keeps replicas for as long as the returned value lives. Unpushed writes end with the process. */
export function memoryStorage(): Storage {
  const journals = new Map<string, { entries: Entry[]; listeners: Set<() => void> }>();

  return (name) => {
    const shared = journals.get(name) ?? { entries: [], listeners: new Set() };
    journals.set(name, shared);
    const entriesAfter = (after: number) => {
      const first = shared.entries[0]?.position ?? 1;
      return shared.entries.slice(Math.max(0, after + 1 - first));
    };
    let own: (() => void) | undefined;

    return Promise.resolve({
      read: (after) => Promise.resolve(entriesAfter(after)),
      append(after, texts) {
        if ((shared.entries.at(-1)?.position ?? 0) !== after) return Promise.resolve(false);
        shared.entries.push(...numbered(after, texts));
        for (const listener of shared.listeners) if (listener !== own) listener();
        return Promise.resolve(true);
      },
      trim(through) {
        shared.entries = entriesAfter(through);
        return Promise.resolve();
      },
      watch(listener) {
        shared.listeners.add((own = listener));
      },
      close() {
        if (own) shared.listeners.delete(own);
      },
    });
  };
}
