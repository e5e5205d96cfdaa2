import { memoryStorage } from "@tidemark/client";
import assert from "node:assert/strict";
import { test } from "node:test";
import { network, service, todos, until } from "./support/todos.js";

test("a first load reports progress and shows no row until it has them all", async (t) => {
  const app = await todos(t);
  await app.sql("insert into $t (id) select generate_series(1, 25)");
  const store = await app.open({ pageSize: 10 });
  const seen = [];
  store.subscribe(() => seen.push({ ...store.status(), rows: store.rows(app.table).length }));

  await store.sync();

  assert.ok(seen.some(({ loaded, received }) => !loaded && received >= 10));
  assert.ok(seen.every(({ loaded, rows }) => rows === (loaded ? 25 : 0)));
  assert.deepEqual(app.shown(store), await app.stored());
});

test("a broken first load resumes where it stopped, after a restart", async (t) => {
  const app = await todos(t);
  await app.sql("insert into $t (id) select generate_series(1, 50)");
  const [storage, link] = [memoryStorage(), network()];
  link.loses = () => link.statuses.length > 3;
  const first = await app.open({ storage, fetch: link.fetch, pageSize: 10 });
  await assert.rejects(first.sync(), /lost/);
  const { received } = first.status();
  await first.close();
  await app.sql("delete from $t where id = 1");

  const second = await app.open({ storage, pageSize: 10 });
  assert.ok(received > 20);
  assert.equal(second.status().received, received);
  await second.sync();

  assert.deepEqual(app.shown(second), await app.stored());
});

// G3
test("a sync that resumes a broken one covers what was committed in between", async (t) => {
  const app = await todos(t);
  const writes = ["generate_series(1, 3)", "generate_series(4, 6)", "7"];
  let breaks = false;
  const store = await app.open({
    pageSize: 2,
    async fetch(request) {
      if (breaks) await app.sql(`insert into $t (id) select ${writes.shift()}`);
      if (breaks && writes.length === 0) throw new TypeError("The network is down.");
      return fetch(request);
    },
  });
  await store.sync();
  breaks = true;
  await assert.rejects(store.sync(), /down/);
  breaks = false;

  await store.sync();

  assert.equal(app.shown(store).length, 7);
});

// G2
test("a reader never sees part of a transaction that spans pages", async (t) => {
  const app = await todos(t);
  await app.sql("insert into $t (id) select generate_series(1, 9)");
  const store = await app.open({ pageSize: 2 });
  await store.sync();
  const doneCounts = new Set();
  store.subscribe(() => doneCounts.add(store.rows(app.table).filter(({ done }) => done).length));

  await app.sql("update $t set done = true");
  await store.sync();

  assert.deepEqual([...doneCounts], [0, 9]);
});

test("a live store follows inserts, lost access and a truncate", async (t) => {
  const app = await todos(t);
  const store = await app.open({ live: true });
  await until(store, ({ connection }) => connection === "online");

  for (const [statement, ids] of [
    ["insert into $t (id) values (1), (2)", "1,2"],
    ["update $t set owner = 'bob' where id = 1", "2"],
    ["truncate $t; insert into $t (id) values (3)", "3"],
  ]) {
    await app.sql(statement);
    await until(store, () => String(app.shown(store).map(({ id }) => id)) === ids);
  }

  assert.deepEqual(app.shown(store), await app.stored());
});

test("a live store retries by itself when the network returns", async (t) => {
  const app = await todos(t);
  const link = network();
  link.down = true;
  const store = await app.open({ live: true, fetch: link.fetch });
  await store.insert(app.table, { id: 1, owner: "ann" });
  await until(store, ({ connection }) => connection === "offline");
  assert.match(store.status().error.message, /down/);

  link.down = false;
  await until(store, ({ connection, pending, error }) => connection === "online" && pending === 0 && !error);

  assert.equal((await app.stored()).length, 1);
});

// G4
test("after a 410 it reloads, shows the old rows meanwhile and keeps unpushed writes", async (t) => {
  const app = await todos(t);
  await app.sql("insert into $t (id) select generate_series(1, 6)");
  const [storage, link] = [memoryStorage(), network()];
  const before = await app.open({ storage });
  await before.sync();
  await before.update(app.table, { id: 1 }, { title: "offline" });
  await before.close();
  await app.sql("delete from $t where id = 2");
  await app.expireHistory();

  let canPush = false;
  const send = (request) =>
    !request.url.endsWith("/push") || canPush ? link.fetch(request) : Promise.reject(new Error("no"));
  const store = await app.open({ storage, fetch: send, live: true, pageSize: 2 });
  const states = new Set();
  store.subscribe(() => states.add(`${store.rows(app.table).length} ${store.get(app.table, { id: 1 }).title}`));
  await until(store, () => !store.get(app.table, { id: 2 }));

  assert.ok(link.statuses.includes(410));
  assert.deepEqual([...states], ["6 offline", "5 offline"]);
  assert.equal(store.status().pending, 1);
  canPush = true;
  await store.sync();
  assert.equal((await app.stored())[0].title, "offline");
});

test("an expired JWT is refreshed once, for a push and for a pull", async (t) => {
  const app = await todos(t);
  for (const writes of [true, false]) {
    const asked = [];
    const token = ({ refresh }) => asked.push(refresh) && service.jwt("ann", refresh ? "1h" : "-1h");
    const store = await app.open({ token });
    if (writes) await store.insert(app.table, { id: 1, owner: "ann" });

    await store.sync();

    assert.deepEqual(asked, [false, true]);
    assert.equal(store.rows(app.table).length, 1);
  }
});

test("an answer from something other than Tidemark is not stored", async (t) => {
  const app = await todos(t);
  const store = await app.open({ fetch: async () => Response.json({ login: "required" }) });

  await assert.rejects(store.sync(), /not a page from Tidemark/);

  assert.equal(store.status().loaded, false);
});

test("reads return the same object until what they read changes", async (t) => {
  const app = await todos(t);
  await app.sql("insert into $t (id) values (1), (2)");
  const store = await app.open();
  await store.sync();
  const [rows, row, status] = [store.rows(app.table), store.get(app.table, { id: 1 }), store.status()];

  await store.sync();
  assert.equal(store.rows(app.table), rows);
  assert.equal(store.status(), status);

  await store.update(app.table, { id: 2 }, { done: true });
  assert.notEqual(store.rows(app.table), rows);
  assert.equal(store.get(app.table, { id: 1 }), row);
});
