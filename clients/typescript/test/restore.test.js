import { memoryStorage } from "@tidemark/client";
import assert from "node:assert/strict";
import { test } from "node:test";
import { backups } from "./support/backup.js";
import { newDisk } from "./support/files.js";
import { playScenarios } from "./support/scenarios.js";
import { patientFetch } from "./support/service.js";
import { service, todos } from "./support/todos.js";

playScenarios("restore.json");

test("rows that were sent just before a restore are not shown under the writes that it undid", async (t) => {
  const app = await todos(t, "id int primary key, owner text default 'ann', count int default 0");
  await app.sql("insert into $t (id) values (1)");
  const { backup, restore } = backups(service);
  let beforeReceipts;
  const store = await app.open({
    async fetch(request) {
      if (request.url.endsWith("/receipts")) await beforeReceipts.pop()?.();
      return patientFetch(request);
    },
  });
  await store.sync();
  await backup();
  await store.add(app.table, { id: 1 }, { count: 1 });
  const counts = new Set();
  store.subscribe(() => counts.add(store.get(app.table, { id: 1 }).count));
  beforeReceipts = [restore];

  await store.sync();

  assert.deepEqual([[...counts], beforeReceipts, (await app.stored())[0].count], [[1], [], 1]);
});

// G8
test("rows in memory show each undone write once on its way back, from a journal and from tables", async (t) => {
  const app = await todos(t, "id serial primary key, owner text default 'ann', title text, count int default 0");
  await app.sql("insert into $t (title) values ('counter')");
  const { backup, restore } = backups(service);
  const storages = [memoryStorage(), newDisk().storage];
  await backup();
  for (const [index, storage] of storages.entries()) {
    const store = await app.open({ storage, fetch: patientFetch });
    await store.sync();
    const row = await store.insert(app.table, { owner: "ann", title: `née ${index}` });
    await store.sync();
    await store.add(app.table, row, { count: 1 });
    await store.sync();
    await store.add(app.table, row, { count: 10 });
    await store.close();
  }
  await restore();
  await app.sql("insert into $t (title) values ('new owner of key 2')");

  for (const [index, storage] of storages.entries()) {
    const store = await app.open({ storage, fetch: patientFetch });
    const seen = new Set();
    const own = () => store.rows(app.table).filter(({ title }) => title === `née ${index}`);
    store.subscribe(() => seen.add(String(own().map(({ count }) => count))));
    await store.sync();
    assert.deepEqual([[...seen], store.status().failures], [["11"], []]);
    assert.deepEqual(app.shown(store), await app.stored());
  }
  assert.deepEqual(
    (await app.stored()).map(({ count }) => count),
    [0, 0, 11, 11],
  );
});
