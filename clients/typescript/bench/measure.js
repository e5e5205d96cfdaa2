// Runs both in Node and in the browser.
import { indexedDbStorage, memoryStorage, openStore } from "@tidemark/client";

/** Milliseconds for each way to get all the rows. */
export async function measure({ url, token, rows, storageName }) {
  const storage = storageName === "IndexedDB" ? indexedDbStorage() : memoryStorage();
  const options = {
    url,
    token,
    storage,
    collection: "bench",
    user: "ann",
    keys: { "public.bench": ["id"] },
    live: false,
  };
  async function timed(load) {
    const start = performance.now();
    const count = await load();
    if (count !== rows) throw new Error(`Got ${count} rows of ${rows}.`);
    return performance.now() - start;
  }

  const bare = await timed(async () => {
    const items = [];
    for (let page = { hasMore: true }; page.hasMore;) {
      const query = new URLSearchParams({ collection: "bench", limit: 5000, ...(page.next && { since: page.next }) });
      page = await (await fetch(`${url}/v1/sync?${query}`, { headers: { Authorization: `Bearer ${token}` } })).json();
      items.push(...page.items);
    }
    return items.filter(({ op }) => op === "upsert").length;
  });

  let store;
  const library = await timed(async () => {
    store = await openStore(options);
    await store.sync();
    return store.rows("public.bench").length;
  });
  await store.close();

  const reopen = await timed(async () => (store = await openStore(options)).rows("public.bench").length);
  await store.erase();
  return { bare, library, reopen };
}

globalThis.measure = measure;
