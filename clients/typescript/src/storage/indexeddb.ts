import { openDB, type DBSchema } from "idb";
import { numbered, type Entry, type Storage } from "./storage.js";

interface Layout extends DBSchema {
  journal: { key: number; value: Entry };
}

/** One IndexedDB database per replica, shared by the origin's tabs. */
export function indexedDbStorage(): Storage {
  return async (name) => {
    const database = await openDB<Layout>(name, 1, {
      upgrade: (created) => created.createObjectStore("journal", { keyPath: "position" }),
    });
    const tabs = new BroadcastChannel(name);

    return {
      read: (after) => database.getAll("journal", IDBKeyRange.lowerBound(after, true)),
      async append(after, texts) {
        const { store, done } = database.transaction("journal", "readwrite", { durability: "strict" });
        const add = async () => {
          const last = await store.openKeyCursor(null, "prev");
          if ((last?.key ?? 0) !== after) return false;
          await Promise.all(numbered(after, texts).map((entry) => store.add(entry)));
          return true;
        };
        const [added] = await Promise.all([add(), done]);
        if (added) tabs.postMessage(null);
        return added;
      },
      trim: (through) => database.delete("journal", IDBKeyRange.upperBound(through)),
      watch(listener) {
        tabs.onmessage = listener;
      },
      // Browsers offer locks only to HTTPS pages and localhost.
      exclusive: async (work) => (isSecureContext ? navigator.locks.request(name, work) : work()),
      close() {
        tabs.close();
        database.close();
      },
    };
  };
}
