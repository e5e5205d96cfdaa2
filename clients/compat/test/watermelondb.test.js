import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { tidemarkSync } from "../dist/watermelondb.js";
import { expireHistory, network, runExample, server, shareTodos, shareWindow, titles } from "./support.js";

const require = createRequire(import.meta.url);
const { Database, Model, appSchema, tableSchema } = require("@nozbe/watermelondb");
const { default: LokiJSAdapter } = require("@nozbe/watermelondb/adapters/lokijs");
const { addColumns, createTable, schemaMigrations } = require("@nozbe/watermelondb/Schema/migrations");
const { synchronize, hasUnsyncedChanges } = require("@nozbe/watermelondb/sync");
require("@nozbe/watermelondb/utils/common/logger").default.silence();

const COLUMNS = [
  { name: "owner", type: "string" },
  { name: "title", type: "string" },
  { name: "done", type: "boolean" },
];

const modelOf = (table) =>
  class extends Model {
    static table = table;
  };

function device(name, { user = "ann", columns = [], text, params } = {}) {
  const adapter = new LokiJSAdapter({
    schema: appSchema({ version: 1, tables: [tableSchema({ name, columns: [...COLUMNS, ...columns] })] }),
    useWebWorker: false,
    useIncrementalIndexedDB: false,
    extraLokiOptions: { autosave: false },
  });
  const database = new Database({ adapter, modelClasses: [modelOf(name)] });
  const todos = database.get(name);
  const link = network(user, name);
  const set = (values) => (record) =>
    Object.entries(values).forEach(([column, value]) => record._setRaw(column, value));
  return {
    database,
    link,
    sync: () => synchronize(tidemarkSync({ ...link.connection, database, text, params })),
    titles: async () => (await todos.query().fetch()).map(({ _raw }) => `${_raw.id}:${_raw.title}`).sort(),
    raw: async (id) => (await todos.find(id))._raw,
    create: (id, values) =>
      database.write(() =>
        todos.create((record) => {
          record._raw.id = id;
          set({ owner: user, ...values })(record);
        }),
      ),
    edit: (id, values) => database.write(async () => (await todos.find(id)).update(set(values))),
    remove: (id) => database.write(async () => (await todos.find(id)).markAsDeleted()),
  };
}

async function synced(options) {
  const name = await shareTodos();
  await server.sql(`insert into ${name} values ('a', 'ann', 'one'), ('b', 'ann', 'two'), ('x', 'bob', 'private')`);
  const ann = device(name, options);
  await ann.sync();
  return { name, ann };
}

test("a first load of several sync pages brings the user's rows and nobody else's", async () => {
  const name = await shareTodos();
  await server.sql(
    `insert into ${name} select n, case when n > 1 then 'ann' else 'bob' end, 't' from generate_series(1, 5100) n`,
  );
  const ann = device(name);

  await ann.sync();

  assert.equal((await ann.titles()).length, 5099);
  assert.doesNotMatch(JSON.stringify(ann.link.pulls), /bob/);
});

test("creates, edits and deletes travel both ways, and an idle pull keeps its timestamp", async () => {
  const { name, ann } = await synced();
  const tablet = device(name);
  await tablet.sync();

  await ann.create("c", { title: "three" });
  await ann.edit("a", { title: "first" });
  await ann.remove("b");
  await ann.sync();
  await tablet.sync();
  await tablet.sync();

  assert.deepEqual(await tablet.titles(), ["a:first", "c:three"]);
  assert.deepEqual(await titles(name), ["a:first", "c:three", "x:private"]);
  assert.equal(tablet.link.pulls.at(-1).timestamp, tablet.link.pulls.at(-2).timestamp);
});

test("a row that is deleted and inserted again arrives once, and one given away goes", async () => {
  const { name, ann } = await synced();
  await server.sql(`delete from ${name} where id = 'a'`);
  await server.sql(`insert into ${name} values ('a', 'ann', 'again')`);
  await server.sql(`update ${name} set owner = 'bob', title = 'private' where id = 'b'`);

  await ann.sync();

  const { updated, deleted } = ann.link.pulls.at(-1).changes[name];
  assert.deepEqual([updated.map((record) => record.id), deleted], [["a"], ["b"]]);
  assert.deepEqual(await ann.titles(), ["a:again"]);
});

// G8
test("a change between pull and push fails the whole push, and the next sync merges by column", async () => {
  const { name, ann } = await synced();
  await ann.create("c", { title: "three" });
  await ann.edit("a", { title: "mine" });
  ann.link.beforeNextPush = () => server.sql(`update ${name} set done = true where id = 'a'`);

  await assert.rejects(ann.sync(), (error) => error.problem.status === 409);
  assert.deepEqual(await titles(name), ["a:one", "b:two", "x:private"]);

  await ann.sync();
  assert.deepEqual(await server.sql(`select title, done from ${name} where id = 'a'`), [{ title: "mine", done: true }]);
});

// G7
test("a push that breaks a constraint or the rule applies nothing", async () => {
  const { name, ann } = await synced();
  await ann.create("c", { title: "three" });
  await ann.edit("a", { title: "" });
  await assert.rejects(ann.sync(), /title_check/);

  await ann.edit("a", { title: "fine", owner: "bob" });
  await assert.rejects(ann.sync(), (error) => error.problem.code === "forbidden");

  await ann.edit("a", { owner: "ann" });
  await ann.create("x", { title: "taken" });
  await assert.rejects(ann.sync(), (error) => error.problem.status === 409);
  assert.deepEqual(await titles(name), ["a:one", "b:two", "x:private"]);
});

test("after a lost answer the next sync adds nothing twice and keeps a later edit", async () => {
  const { name, ann } = await synced();
  await ann.create("c", { title: "three" });
  await ann.remove("b");
  ann.link.loseNextAnswer = true;
  await assert.rejects(ann.sync(), /answer lost/);
  await ann.edit("c", { title: "third" });

  await ann.sync();

  assert.deepEqual(await titles(name), ["a:one", "c:third", "x:private"]);
  assert.equal(await hasUnsyncedChanges({ database: ann.database }), false);
});

test("an expired position replaces the table and keeps unpushed work", async () => {
  const { name, ann } = await synced();
  await ann.create("c", { title: "three" });
  await ann.edit("a", { title: "mine" });
  await server.sql(`delete from ${name} where id = 'b'`);
  await expireHistory(name);

  await ann.sync();

  assert.equal(ann.link.pulls.at(-1).experimentalStrategy.override[name], "replacement");
  assert.deepEqual(await ann.titles(), ["a:mine", "c:three"]);
  assert.deepEqual(await titles(name), ["a:mine", "c:three", "x:private"]);
});

test("a truncate or a closed table empties the client's copy", async () => {
  const { name, ann } = await synced();
  await server.sql(`truncate ${name}; insert into ${name} values ('d', 'ann', 'four')`);
  await ann.sync();
  assert.deepEqual(await ann.titles(), ["d:four"]);

  await server.sql(`alter table ${name} drop owner`);
  await ann.sync();
  assert.deepEqual(await ann.titles(), []);
});

// G7
test("another user's timestamp gives only one's own rows", async () => {
  const { name, ann } = await synced();
  const bob = device(name, { user: "bob" });
  await bob.database.adapter.setLocal("__watermelon_last_pulled_at", String(ann.link.pulls[0].timestamp));

  await bob.sync();

  assert.deepEqual(await bob.titles(), ["x:private"]);
});

test("the manual's call fills a column and a table that an upgrade of the app adds", async () => {
  const name = await shareTodos(", rank int");
  const lists = `${name}_lists`;
  await server.sql(`insert into ${name} values ('a', 'ann', 'one', false, 7);
    create table ${lists} (id text primary key, title text); insert into ${lists} values ('l', 'home')`);
  await server.share(name, [
    { table: name, where: "all" },
    { table: lists, where: "all" },
  ]);
  const syncAsDocumented = (database) =>
    runExample("watermelondb-and-rxdb.md", "tidemarkSync(", name, { synchronize, tidemarkSync, database });
  const old = device(name).database;
  await syncAsDocumented(old);
  await new Promise((saved) => old.adapter.underlyingAdapter._driver.loki.saveDatabase(saved));

  const rank = { name: "rank", type: "number" };
  const listsTable = { name: lists, columns: [{ name: "title", type: "string" }] };
  const steps = [addColumns({ table: name, columns: [rank] }), createTable(listsTable)];
  const adapter = await old.adapter.underlyingAdapter.testClone({
    schema: appSchema({
      version: 2,
      tables: [tableSchema({ name, columns: [...COLUMNS, rank] }), tableSchema(listsTable)],
    }),
    migrations: schemaMigrations({ migrations: [{ toVersion: 2, steps }] }),
  });
  const upgraded = new Database({ adapter, modelClasses: [modelOf(name), modelOf(lists)] });
  const records = async (table) => (await upgraded.get(table).query().fetch()).map(({ _raw }) => _raw);
  assert.deepEqual([(await records(name))[0].rank, await records(lists)], [0, []]);

  await syncAsDocumented(upgraded);

  assert.equal((await records(name))[0].rank, 7);
  assert.equal((await records(lists))[0].title, "home");
});

test("the window moves once the edits in it are pushed, under the device's column names", async () => {
  const name = await shareTodos();
  await server.sql(`insert into ${name} values ('a', 'ann', 'one'), ('b', 'ann', 'two')`);
  await shareWindow(name);
  let ids = ["a"];
  const ann = device(name, { params: () => ({ ids }) });
  await ann.sync();
  await ann.edit("a", { title: "mine" });
  ids = ["b"];

  await ann.sync();
  assert.deepEqual(await server.sql(`select heading from ${name} where id = 'a'`), [{ heading: "mine" }]);
  await ann.sync();

  assert.deepEqual(await ann.titles(), ["b:two"]);
});

test("a new column with a default replaces the table", async () => {
  const name = await shareTodos();
  await server.sql(`insert into ${name} values ('a', 'ann', 'one')`);
  await server.share(name, [{ table: name, where: "all", columns: "all" }]);
  const ann = device(name, { columns: [{ name: "rank", type: "number" }] });
  await ann.sync();
  await server.sql(`alter table ${name} add rank int not null default 7`);

  await ann.sync();

  assert.equal((await ann.raw("a")).rank, 7);
});

test("times, big numbers, relations and documents take WatermelonDB's types in both directions", async () => {
  const name = await shareTodos(`, due timestamptz not null default '2027-01-02 09:30Z', price numeric, serial bigint,
    list_id int, tags jsonb, size int generated always as (length(title)) stored`);
  const types = { due: "number", price: "number", serial: "string", list_id: "string", tags: "string", size: "number" };
  const columns = Object.entries(types).map(([column, type]) => ({ name: column, type, isOptional: true }));
  const [ann, tablet] = [1, 2].map(() => device(name, { columns, text: [`${name}.serial`] }));
  const sent = { title: "one", due: 1e12, price: 1.5, serial: "9007199254740993", list_id: "4", tags: '["a"]' };
  await ann.create("a", sent);
  await ann.create("b", { title: "two" });

  await ann.sync();
  await tablet.sync();

  const received = await tablet.raw("a");
  assert.deepEqual(received, { ...received, ...sent, size: 3 });
  assert.equal((await tablet.raw("b")).due, Date.parse("2027-01-02T09:30Z"));
  assert.deepEqual(await server.sql(`select due, tags from ${name} where id = 'a'`), [
    { due: new Date(1e12), tags: ["a"] },
  ]);
});

test("malformed requests get a problem that names the cause", async () => {
  const { name, ann } = await synced();
  const path = `/v1/watermelondb/${name}?last_pulled_at=`;
  const stamp = ann.link.pulls[0].timestamp;

  await assert.rejects(server.admin("GET", `${path}yesterday`), /400.*whole number/);
  await assert.rejects(server.admin("GET", `${path}null&text=${name}.absent`), /400.*no column/);
  await assert.rejects(server.admin("POST", path + stamp, { [name]: { created: [] } }), /400.*'updated'/);
  await assert.rejects(
    server.admin("POST", path + stamp, { other: { created: [], updated: [], deleted: ["a"] } }),
    /403/,
  );
});

test("the manual's example syncs", async () => {
  const name = await shareTodos();
  await server.sql(`insert into ${name} values ('a', 'ann', 'one')`);
  const { database, titles: local } = device(name);
  await runExample("watermelondb-and-rxdb.md", "tidemarkSync(", name, { synchronize, tidemarkSync, database });
  assert.deepEqual(await local(), ["a:one"]);
});
