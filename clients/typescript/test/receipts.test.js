// A receipt can be missing with no restore, and the write must then not apply again.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { service, todos } from "./support/todos.js";

const COLUMNS = "id int primary key, owner text default 'ann', title text, count int default 0";

/** A store whose pulls a test can stop, so that its pushes are answered and not included. */
async function device(t) {
  const app = await todos(t, COLUMNS);
  await app.sql("insert into $t (id) values (1), (2)");
  const link = { pulls: true, pushed: [], keepKey: undefined };
  const store = await app.open({
    onConflict: () => "mine",
    async fetch(request) {
      const path = new URL(request.url).pathname;
      if (path === "/v1/sync" && !link.pulls) throw new TypeError("The network is down.");
      if (path === "/v1/push") link.pushed.push(...(await request.clone().json()).transactions);
      const response = await fetch(request);
      if (!link.keepKey || path !== "/v1/push/receipts") return response;
      return Response.json({ ...(await response.json()), keepKey: link.keepKey });
    },
  });
  await store.sync();
  return { app, link, store };
}

async function addAndLoseTheReceipt({ app, link, store }) {
  await store.add(app.table, { id: 1 }, { count: 1 });
  link.pulls = false;
  await assert.rejects(store.sync(), /network is down/);
  link.pulls = true;
  const sql = "delete from tidemark.push_receipt where strpos(result, $1) > 0 returning id";
  assert.equal((await service.sql(sql, [app.table])).length, 1);
}

/** Receipts hold the answered row, so a title tells this test's from the others'. */
async function marked(t) {
  const made = await device(t);
  await made.app.sql("update $t set title = $1", [made.app.table]);
  await made.store.sync();
  return made;
}

test("a write is not pushed again when the device comes back after the server has forgotten it", async (t) => {
  const { app, link, store } = await marked(t);
  const { now } = Date;
  const clock = t.mock.method(Date, "now", () => now() - 400 * 24 * 3600 * 1000);
  await addAndLoseTheReceipt({ app, link, store });
  clock.mock.restore();

  await store.add(app.table, { id: 1 }, { count: 10 });
  await store.sync();

  assert.deepEqual([(await app.stored())[0].count, store.status().failures], [11, []]);
  assert.deepEqual(app.shown(store), await app.stored());
});

test("a write is listed, and not pushed again, after the service was installed anew on the same tables", async (t) => {
  const { app, link, store } = await marked(t);
  await addAndLoseTheReceipt({ app, link, store });
  link.keepKey = randomBytes(32).toString("base64");

  await store.sync();

  assert.equal((await app.stored())[0].count, 1);
  assert.deepEqual(app.shown(store), await app.stored());
  assert.match(store.status().failures[0].problem.detail, /another database/);
});

test("a push depends on the transaction that applied last, though a conflict put it earlier in the queue", async (t) => {
  const { app, link, store } = await device(t);
  await store.update(app.table, { id: 1 }, { title: "mine" });
  await store.update(app.table, { id: 2 }, { title: "no conflict" });
  await app.sql("update $t set title = 'theirs' where id = 1");
  await store.sync();

  await store.add(app.table, { id: 1 }, { count: 1 });
  await store.sync();

  const [, , replacement, next] = link.pushed;
  assert.deepEqual(next.dependsOn, [replacement.id]);
});
