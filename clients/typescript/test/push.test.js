import { isProvisional, memoryStorage } from "@tidemark/client";
import assert from "node:assert/strict";
import { test } from "node:test";
import { network, service, todos } from "./support/todos.js";

test("a write shows at once, survives a restart and never flickers on its way to the server", async (t) => {
  const app = await todos(t);
  const storage = memoryStorage();
  const first = await app.open({ storage });
  await first.sync();
  const saved = first.insert(app.table, { id: 1, owner: "ann", title: "milk" });
  assert.equal(first.get(app.table, { id: 1 }).title, "milk");
  await saved;
  await first.close();

  const second = await app.open({ storage });
  const titles = new Set();
  second.subscribe(() => titles.add(String(second.rows(app.table).map(({ title }) => title))));
  assert.equal(second.status().pending, 1);
  await second.sync();

  assert.deepEqual([...titles], ["milk"]);
  assert.deepEqual(app.shown(second), [{ id: 1, owner: "ann", title: "milk", done: false }]);
  assert.deepEqual(await app.stored(), app.shown(second));
});

// G8
test("a push whose answer is lost applies once, and the row gets the key that the database chose", async (t) => {
  const app = await todos(t, "id serial primary key, owner text, title text");
  const link = network();
  const store = await app.open({ fetch: link.fetch });
  await store.insert(app.table, { owner: "ann", title: "milk" });
  assert.ok(isProvisional(store.rows(app.table)[0].id));
  link.loses = () => true;
  await assert.rejects(store.sync(), /lost/);

  link.loses = (request) => request.method === "GET";
  await assert.rejects(store.sync(), /lost/);
  await store.update(app.table, { id: 1 }, { title: "oat milk" });
  link.loses = () => false;
  await store.sync();

  assert.deepEqual(await app.stored(), [{ id: 1, owner: "ann", title: "oat milk" }]);
  assert.deepEqual(app.shown(store), await app.stored());
});

test("offline edits do not conflict with what defaults and triggers made of earlier ones", async (t) => {
  const app = await todos(t, "id int primary key, owner text, title text, done boolean default false, edits int");
  await app.sql(`
    create function $t_tidy() returns trigger language plpgsql as
      'begin new.title := trim(new.title); new.edits := coalesce(old.edits, 0) + 1; return new; end';
    create trigger tidy before insert or update on $t for each row execute function $t_tidy()`);
  const store = await app.open();
  for (const id of [1, 2]) {
    await store.insert(app.table, { id, owner: "ann", title: " a " });
    await store.update(app.table, { id }, { title: " b " });
    await store.update(app.table, { id }, { done: true });
    await store.update(app.table, { id }, { title: " c " });
  }
  await store.delete(app.table, { id: 2 });

  await store.sync();

  assert.deepEqual(store.status().failures, []);
  assert.deepEqual(await app.stored(), [{ id: 1, owner: "ann", title: "c", done: true, edits: 4 }]);
});

test("a rejected transaction is undone whole, blocks nothing and is listed until dismissed", async (t) => {
  const app = await todos(t, "id int primary key, owner text, title text constraint short check (length(title) < 5)");
  const storage = memoryStorage();
  const store = await app.open({ storage });
  await store.transact((writer) => {
    writer.insert(app.table, { id: 1, owner: "ann", title: "ok" });
    writer.insert(app.table, { id: 2, owner: "ann", title: "too long" });
  });
  await store.insert(app.table, { id: 3, owner: "ann", colour: "red" });
  await store.insert(app.table, { id: 4, owner: "ann", title: "ok" });

  await store.sync();

  assert.deepEqual(app.shown(store), [{ id: 4, owner: "ann", title: "ok" }]);
  const reopened = await app.open({ storage });
  const [constraint, column] = reopened.status().failures;
  assert.match(constraint.problem.detail, /short/);
  assert.equal(constraint.mutations[1].values.title, "too long");
  assert.match(column.problem.detail, /colour/);
  await reopened.dismiss(constraint.id);
  assert.deepEqual(reopened.status().failures, [column]);
});

test("a transaction over the server's size limit fails alone", async (t) => {
  const app = await todos(t);
  const store = await app.open();
  await store.insert(app.table, { id: 1, owner: "ann", title: "x".repeat(11 << 20) });
  await store.insert(app.table, { id: 2, owner: "ann" });

  await store.sync();

  assert.equal(store.status().failures[0].problem.code, "too_large");
  assert.deepEqual(app.shown(store), [{ id: 2, owner: "ann", title: null, done: false }]);
});

test("dates, bigints and NaN are written as the server takes them, and a key can change", async (t) => {
  const app = await todos(t, "id bigint primary key, owner text, due timestamptz, score float8");
  const store = await app.open();
  await store.insert(app.table, { id: 7, owner: "ann", due: new Date("2027-01-02T09:30:00Z"), score: NaN });
  await store.update(app.table, { id: "7" }, { id: 9007199254740993n });
  await store.update(app.table, { id: "9007199254740993" }, { due: new Date("2027-01-03T00:00:00Z") });
  assert.equal(store.rows(app.table).length, 1);

  await store.sync();

  assert.deepEqual(app.shown(store), [
    { id: "9007199254740993", owner: "ann", due: "2027-01-03T00:00:00Z", score: "NaN" },
  ]);
});

test("a mistaken call is refused with its cause, and queues nothing", async (t) => {
  const app = await todos(t);
  await app.sql("insert into $t (id) values (1)");
  const store = await app.open();
  await store.sync();

  assert.throws(() => store.rows("todos"), /Unknown table todos/);
  assert.throws(() => store.get(app.table, 1), /is an object with id/);
  await assert.rejects(store.insert(app.table, { id: 1 }), /already has a row/);
  await assert.rejects(store.update(app.table, { id: 2 }, { done: true }), /no row with that key/);
  await assert.rejects(
    store.transact(async (writer) => writer.delete(app.table, { id: 1 })),
    /must not be async/,
  );
  await assert.rejects(app.open({ keys: { todos: ["id"] } }), /public\.todos/);
  await assert.rejects(app.open({ user: "" }), /"user"/);
  assert.equal(store.status().pending, 0);
});

// G7
test("users of one device share nothing, and a queue is never pushed with another user's token", async (t) => {
  const app = await todos(t);
  await app.sql("insert into $t (id) values (1)");
  const storage = memoryStorage();
  const ann = await app.open({ storage });
  await ann.sync();
  await ann.insert(app.table, { id: 2, owner: "bob" });

  const bob = await app.open({ storage, user: "bob" });
  assert.deepEqual([bob.rows(app.table), bob.status().pending], [[], 0]);
  const stale = await app.open({ storage, token: () => service.jwt("bob") });
  await assert.rejects(stale.sync(), /this store's user/);

  assert.equal((await app.stored()).length, 1);
});
