import { ExactNumber, memoryStorage } from "@tidemark/client";
import assert from "node:assert/strict";
import { test } from "node:test";
import { todos } from "./support/todos.js";

/** A store that has row 1 as "old", after which somebody else ran the statement. */
async function behind(t, statement, onConflict) {
  const app = await todos(t);
  await app.sql("insert into $t (id, title) values (1, 'old')");
  const store = await app.open({ onConflict });
  await store.sync();
  await app.sql(statement);
  async function titlesAfterSync() {
    await store.sync();
    assert.deepEqual(app.shown(store), await app.stored());
    return app.shown(store).map(({ title }) => title);
  }
  return { store, table: app.table, titlesAfterSync };
}

const RETITLE = "update $t set title = 'theirs'";

test("edits to different columns merge, also when a form hands back the whole row", async (t) => {
  const { store, table, titlesAfterSync } = await behind(t, RETITLE);
  const row = store.get(table, { id: 1 });
  await store.update(table, row, { ...row, done: true });

  assert.deepEqual(await titlesAfterSync(), ["theirs"]);
  assert.equal(store.get(table, row).done, true);
});

// G8
for (const [name, onConflict, title, failures] of [
  ["no callback keeps the server's value and lists the edit", undefined, "theirs", ["conflict"]],
  ['"server" drops the edit', () => "server", "theirs", []],
  ['"mine" overwrites', async () => "mine", "mine", []],
  [
    "values merge",
    ({ base, mine, server }) => ({ title: [base.title, mine.title, server.title].join() }),
    "old,mine,theirs",
    [],
  ],
]) {
  test(`in a conflict, ${name}`, async (t) => {
    const { store, table, titlesAfterSync } = await behind(t, RETITLE, onConflict);
    await store.update(table, { id: 1 }, { title: "mine" });

    assert.deepEqual(await titlesAfterSync(), [title]);
    assert.deepEqual(
      store.status().failures.map(({ status }) => status),
      failures,
    );
  });
}

// G8
test("a later edit does not overwrite a merge that it has not seen", async (t) => {
  const { store, table, titlesAfterSync } = await behind(t, RETITLE, ({ mine, server }) => ({
    title: `${server.title}+${mine.title}`,
  }));
  await store.update(table, { id: 1 }, { title: "first" });
  await store.update(table, { id: 1 }, { title: "second" });

  assert.deepEqual(await titlesAfterSync(), ["theirs+first+second"]);
});

test('"mine" carries through a delete and the rest of its transaction', async (t) => {
  const { store, table, titlesAfterSync } = await behind(t, RETITLE, () => "mine");
  await store.transact((writer) => {
    writer.insert(table, { id: 3, owner: "ann", title: "three" });
    writer.delete(table, { id: 1 });
    writer.insert(table, { id: 2, owner: "ann", title: "two" });
  });

  assert.deepEqual(await titlesAfterSync(), ["two", "three"]);
});

// G8
for (const [name, onConflict] of [
  ['"mine"', () => "mine"],
  ["a merge", ({ mine, server }) => ({ ...server, ...mine })],
]) {
  test(`${name} writes neither an insert nor its later edit over the row that took its key`, async (t) => {
    const taken = "insert into $t (id, title) values (2, 'theirs')";
    const { store, table, titlesAfterSync } = await behind(t, taken, onConflict);
    await store.insert(table, { id: 2, owner: "ann", title: "mine" });
    await store.update(table, { id: 2 }, { title: "mine, edited" });

    assert.deepEqual(await titlesAfterSync(), ["old", "theirs"]);
    assert.deepEqual(
      store.status().failures.map(({ status }) => status),
      ["conflict", "skipped"],
    );
  });
}

test("an edit to a deleted row is listed as failed", async (t) => {
  const servers = [];
  const { store, table, titlesAfterSync } = await behind(
    t,
    "delete from $t",
    ({ server }) => servers.push(server) && "mine",
  );
  await store.update(table, { id: 1 }, { title: "mine" });

  assert.deepEqual(await titlesAfterSync(), []);
  assert.deepEqual(servers, [null]);
  assert.equal(store.status().failures.length, 1);
});

test("a callback that throws leaves the edit queued", async (t) => {
  let answer = () => assert.fail("Not now");
  const { store, table, titlesAfterSync } = await behind(t, RETITLE, () => answer());
  await store.update(table, { id: 1 }, { title: "mine" });
  await assert.rejects(store.sync(), /Not now/);

  answer = () => "mine";

  assert.deepEqual(await titlesAfterSync(), ["mine"]);
});

test("one member of a document changes, and numbers that JavaScript would round keep every digit", async (t) => {
  const app = await todos(t, "id int primary key, owner text, data jsonb");
  await app.sql(`insert into $t values (1, 'ann', '{"n": 9007199254740993, "qty": 3, "sub": {"price": 12.50}}')`);
  const storage = memoryStorage();
  const first = await app.open({ storage });
  await first.sync();
  const { data } = first.get(app.table, { id: 1 });
  assert.deepEqual(data, { n: new ExactNumber("9007199254740993"), qty: 3, sub: { price: 12.5 } });
  await first.update(app.table, { id: 1 }, { data: { ...data, qty: 4 } });
  await first.close();

  const store = await app.open({ storage });
  await store.sync();

  assert.deepEqual(await app.sql("select data::text from $t"), [
    { data: '{"n": 9007199254740993, "qty": 4, "sub": {"price": 12.50}}' },
  ]);
});
