import { openStore, opfsDriver, sqliteStorage } from "@tidemark/client";

export const [ORDERS, TASKS, PARTS] = ["public.work_orders", "public.tasks", "public.parts"];
export const user = new URLSearchParams(location.search).get("user") ?? "ann";
export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

export const store = await openStore({
  url: import.meta.TIDEMARK_URL,
  collection: "field",
  user,
  token: async () => (await fetch(`/token?${new URLSearchParams({ user })}`, { method: "POST" })).text(),
  keys: { [ORDERS]: ["id"], [TASKS]: ["id"], [PARTS]: ["id"], "public.staff": ["id"] },
  storage: sqliteStorage(opfsDriver(() => new Worker("sqlite-worker.js", { type: "module" }))),
  inMemory: [],
  indexes: { [TASKS]: [["order_id"]] },
  params: { from: daysAgo(30) },
}).catch((error) => {
  document.querySelector("main").textContent = error.message;
  throw error;
});

/** Makes a write, and tells the user if the device cannot save it. */
export function write(changes) {
  return store.transact(changes).catch((error) => alert(error.message));
}

/** A form's submit handler, which gets the fields and then empties them. */
export const onFields = (use) => (event) => {
  event.preventDefault();
  use(Object.fromEntries(new FormData(event.target)));
  event.target.reset();
};
