import { isProvisional, memoryStorage } from "@tidemark/client";
import assert from "node:assert/strict";
import { test } from "node:test";
import { newDisk } from "./support/files.js";
import { service, todos, until } from "./support/todos.js";

/** `$t` in a query stands for the table. */
async function withTables(t, columns) {
  const app = await todos(t, columns);
  const disk = newDisk();
  const named = (sql) => sql.replaceAll("$t", app.table.replace("public.", ""));
  return {
    ...app,
    disk,
    open: (options) => app.open({ storage: disk.storage, inMemory: [], ...options }),
    query: (store, sql, parameters) => store.query(named(sql), parameters),
    /** Returns a function that gives all results so far, and errors as their messages. */
    watch(store, sql, parameters = []) {
      const results = [];
      const stop = store.watch(
        named(sql),
        parameters,
        (rows) => results.push(rows),
        ({ message }) => results.push(message),
      );
      return Object.assign(() => store.query("select 1").then(() => results), { stop, results });
    },
  };
}

test("a query sees the writes made before it, awaited or not, and a table outside memory has no rows()", async (t) => {
  const app = await withTables(t);
  const store = await app.open();
  await store.sync();

  void store.insert(app.table, { id: 1, owner: "ann", title: "milk" });
  void store.update(app.table, { id: 1 }, { done: true });

  assert.deepEqual(await app.query(store, "select title, done from $t where done = ?", [true]), [
    { title: "milk", done: 1 },
  ]);
  assert.throws(() => store.rows(app.table), /not listed in "inMemory"/);
});

test("a query cannot write, and mistakes get their cause", async (t) => {
  const app = await withTables(t);
  await app.sql("insert into $t (id) values (1)");
  const store = await app.open();
  await store.sync();

  for (const sql of ["delete from $t", "with x as (select 1) delete from $t", "pragma user_version = 9", "begin"]) {
    await assert.rejects(app.query(store, sql), /must be a select/);
  }
  await assert.rejects(app.query(store, "select colour from $t"), /no such column: colour/);
  await assert.rejects(app.query(store, "select ?", [undefined]), /parameter must be/);
  const journal = await app.open({ storage: memoryStorage(), inMemory: undefined });
  await assert.rejects(journal.query("select 1"), /need sqliteStorage with a driver/);
  assert.deepEqual(await app.query(store, " -- all\nSELECT count(*) n from $t;"), [{ n: 1 }]);
});

test("a query gives a large integer as text, and takes one as a bigint", async (t) => {
  const app = await withTables(t, "id bigint primary key, owner text default 'ann', score float8");
  await app.sql("insert into $t (id, score) values (7, 1e20), (9007199254740993, 0.5), (9007199254740992, 0.5)");
  const store = await app.open();
  await store.sync();

  assert.deepEqual(
    await app.query(store, "select t.id, score from $t t where id <> ? order by id desc;", [2n ** 53n]),
    [
      { id: "9007199254740993", score: 0.5 },
      { id: 7, score: 1e20 },
    ],
  );
});

test("a watcher waits for the columns, and a write made before they are known takes their types", async (t) => {
  const app = await withTables(t, "id bigint primary key, owner text, title text, data jsonb");
  const store = await app.open();
  const results = app.watch(store, "select typeof(id) type, title, data from $t");
  await store.insert(app.table, { id: "5", owner: "ann", data: "text" });
  await assert.rejects(app.query(store, "select title from $t"), /when it first reaches the server/);
  assert.deepEqual([await results(), store.status().pending], [[], 1]);

  await store.pull();

  assert.deepEqual((await results()).at(-1), [{ type: "integer", title: null, data: '"text"' }]);
});

test("a watcher follows a provisional key to the real one, until it is stopped", async (t) => {
  const app = await withTables(t, "id serial primary key, owner text, title text");
  const store = await app.open();
  await store.sync();
  const { id } = await store.insert(app.table, { owner: "ann", title: "milk" });
  const results = app.watch(store, "select id from $t where id = ?", [id]);
  assert.ok(isProvisional((await results())[0][0].id));

  await store.sync();
  assert.ok((await results()).every((rows) => rows.length === 1));
  assert.deepEqual((await results()).at(-1), [{ id: 1 }]);
  results.stop();
  await store.delete(app.table, { id });

  assert.deepEqual((await results()).at(-1), [{ id: 1 }]);
});

test("two stores on one file see each other's changes, and signing out empties both", async (t) => {
  const app = await withTables(t);
  await app.sql("insert into $t (id, title) values (1, 'pulled')");
  const [one, other] = [await app.open(), await app.open({ inMemory: [app.table] })];
  await one.sync();
  const { results } = app.watch(other, "select title from $t order by id");

  await one.insert(app.table, { id: 2, owner: "ann", title: "written" });
  await until(other, ({ pending }) => pending === 1);
  await other.query("select 1");
  assert.deepEqual(results.at(-1), [{ title: "pulled" }, { title: "written" }]);
  assert.deepEqual(
    app.shown(other).map(({ title }) => title),
    ["pulled", "written"],
  );
  await one.erase();
  await until(other, ({ connection }) => connection === "closed");

  assert.deepEqual([results.at(-1), other.rows(app.table), app.disk.holds("written")], [[], [], false]);
});

test("users of one device have a file each", async (t) => {
  const app = await withTables(t);
  await app.sql("insert into $t (id, owner) values (1, 'ann'), (2, 'Ann')");
  const stores = [await app.open(), await app.open({ user: "Ann" })];
  for (const store of stores) await store.sync();

  assert.deepEqual(await Promise.all(stores.map((store) => app.query(store, "select id from $t"))), [
    [{ id: 1 }],
    [{ id: 2 }],
  ]);
});

test("an index serves queries, outlasts a reload, and goes when the app stops asking for it", async (t) => {
  const app = await withTables(t);
  const plan = async (store) =>
    (await app.query(store, "explain query plan select * from $t where title = 'a'"))
      .map(({ detail }) => detail)
      .join();
  const store = await app.open({ indexes: { [app.table]: [["title", "done"]] } });
  await store.sync();
  await app.sql("truncate $t");
  await store.sync();
  assert.match(await plan(store), /INDEX/);
  await store.close();

  assert.doesNotMatch(await plan(await app.open()), /INDEX/);
});

test("an index on a misspelt column is named once in the log, and the store works without it", async (t) => {
  const app = await withTables(t);
  const warn = t.mock.method(console, "warn", () => undefined);
  const store = await app.open({ indexes: { [app.table]: [["title"], ["done", "titel"]] } });
  await store.sync();
  await app.sql("truncate $t");
  await store.sync();

  assert.deepEqual(
    warn.mock.calls.map((call) => call.arguments[0]),
    [`Tidemark made no index on ${app.table} (titel): the table has only id, owner, title, done.`],
  );
});

test("opening reads no row of a table that is not in memory", async (t) => {
  const app = await withTables(t);
  await app.sql("insert into $t (id) select generate_series(1, 300)");
  const first = await app.open();
  await first.sync();
  await first.close();
  const statements = [];
  app.disk.before = (sql) => statements.push(sql);

  assert.equal((await app.open()).status().loaded, true);

  assert.ok(statements.length > 0 && !statements.some((sql) => sql.includes(app.table.replace("public.", ""))));
});

test("a column that the user has lost leaves the file, and a delete still goes through", async (t) => {
  const app = await withTables(t);
  await app.sql("insert into $t (id, title) values (1, 'for the eyes of the undone')");
  await service.share(app.table.replace("public.", ""), [
    { table: app.table, where: { done: { equals: false } } },
    { table: app.table, where: "all", columns: ["done"], write: ["delete"] },
  ]);
  const store = await app.open();
  await store.sync();
  assert.ok(app.disk.holds("for the eyes"));

  await app.sql("update $t set done = true");
  await store.sync();
  assert.ok(!app.disk.holds("for the eyes"));
  await store.delete(app.table, { id: 1 });
  await store.sync();

  assert.deepEqual([store.status().failures, await app.stored()], [[], []]);
});

test("a key that SQLite reads as another row's does not cost that row", async (t) => {
  const app = await withTables(t);
  const store = await app.open();
  await store.sync();
  await store.insert(app.table, { id: "07", owner: "ann", title: "mine" });
  await app.sql("insert into $t (id, title) values (7, 'theirs')");

  await store.pull();
  await store.sync();

  assert.deepEqual(await app.query(store, "select id, title from $t"), [{ id: 7, title: "theirs" }]);
});

test("a table of another schema has its whole name, and one with capitals has no quotes", async (t) => {
  await service.sql(`create schema depot; create table depot."Bins" (id int primary key); create table "Bins" (id int primary key);
    insert into depot."Bins" values (1); insert into "Bins" values (2)`);
  const tables = ['depot."Bins"', 'public."Bins"'];
  await service.share(
    "bins",
    tables.map((table) => ({ table, where: "all" })),
  );
  const keys = Object.fromEntries(tables.map((table) => [table, ["id"]]));
  const store = await (await withTables(t)).open({ collection: "bins", keys });

  await store.sync();

  assert.deepEqual(await store.query('select a.id a, b.id b from "depot.Bins" a, Bins b'), [{ a: 1, b: 2 }]);
});
