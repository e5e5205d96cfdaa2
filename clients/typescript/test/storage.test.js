import { memoryStorage, sqliteStorage } from "@tidemark/client";
import Sqlite from "better-sqlite3";
import assert from "node:assert/strict";
import { test } from "node:test";
import { queryOn } from "./support/files.js";
import { todos, until } from "./support/todos.js";

const sqlite = () => sqliteStorage(queryOn(new Sqlite(":memory:")));

/** The storage, and a way to read all that its one journal holds. */
function watched(storage) {
  let journal;
  return {
    storage: async (name) => (journal = await storage(name)),
    text: async () => (await journal.read(0)).map(({ text }) => text).join(),
  };
}

for (const [name, create] of Object.entries({ memory: memoryStorage, "a journal in SQLite": sqlite })) {
  // G8
  test(`${name}: two stores that write and sync at once share one queue`, async (t) => {
    const app = await todos(t, "id serial primary key, owner text, title text");
    const storage = create();
    const tabs = await Promise.all([app.open({ storage }), app.open({ storage })]);

    await Promise.all(
      tabs.map(async (tab, index) => {
        for (let n = 0; n < 10; n++) await tab.insert(app.table, { owner: "ann", title: `${index}.${n}` });
        await tab.sync();
      }),
    );

    const stored = await app.stored();
    assert.equal(stored.length, 20);
    assert.equal(new Set(stored.map(({ title }) => title)).size, 20);
    for (const tab of tabs) {
      await tab.sync();
      assert.deepEqual(app.shown(tab), stored);
    }
  });

  test(`${name}: old rows leave the journal, and a store that was behind catches up`, async (t) => {
    const app = await todos(t);
    await app.sql("insert into $t (id, title) select n, 'old ' || n from generate_series(1, 6000) n");
    const { storage, text } = watched(create());
    const active = await app.open({ storage });
    await active.sync();
    const idle = await app.open({ storage });
    assert.match(await text(), /old 6000/);

    await app.sql("delete from $t where id > 2");
    await active.sync();
    await idle.update(app.table, { id: 1 }, { title: "new" });

    assert.doesNotMatch(await text(), /old 6000/);
    const reopened = await app.open({ storage });
    for (const store of [idle, reopened])
      assert.deepEqual(
        app.shown(store).map(({ title }) => title),
        ["new", "old 2"],
      );
  });

  test(`${name}: erase leaves nothing of the user, and other stores cannot write it back`, async (t) => {
    const app = await todos(t);
    await app.sql("insert into $t (id, title) values (1, 'secret')");
    const { storage, text } = watched(create());
    const [one, other] = [await app.open({ storage }), await app.open({ storage })];
    await other.sync();

    await one.erase();

    await assert.rejects(other.insert(app.table, { id: 2, title: "secret" }), /closed/);
    await until(other, ({ connection }) => connection === "closed");
    assert.deepEqual(other.rows(app.table), []);
    assert.doesNotMatch(await text(), /secret/);
    assert.equal((await app.open({ storage })).status().loaded, false);
  });
}

test("a write made while erase runs is refused, and leaves nothing behind", async (t) => {
  const app = await todos(t);
  const { storage, text } = watched(memoryStorage());
  const store = await app.open({ storage });

  const erased = store.erase();
  await assert.rejects(store.insert(app.table, { id: 1, title: "secret" }));
  await erased;

  assert.doesNotMatch(await text(), /secret/);
});

test("writes that cannot be saved are taken back, and their callers told", async (t) => {
  const app = await todos(t);
  const memory = memoryStorage();
  let full = false;
  const storage = async (name) => {
    const journal = await memory(name);
    return {
      ...journal,
      append: (...entry) => (full ? Promise.reject(new Error("Disk full")) : journal.append(...entry)),
    };
  };
  const store = await app.open({ storage });

  full = true;
  const writes = [store.insert(app.table, { id: 1 }), store.update(app.table, { id: 1 }, { done: true })];
  await Promise.all(writes.map((write) => assert.rejects(write, /Disk full/)));
  assert.deepEqual([store.rows(app.table), store.status().pending], [[], 0]);

  full = false;
  await store.insert(app.table, { id: 2 });
  assert.deepEqual(store.rows(app.table), [{ id: 2 }]);
});
