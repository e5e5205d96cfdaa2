// released-journal.json is what release 0.1 of this library stored. It is frozen: never write it again.
import { sqliteStorage } from "@tidemark/client";
import Sqlite from "better-sqlite3";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { newDisk, queryOn } from "./support/files.js";
import { service, todos } from "./support/todos.js";

const { schema, entries } = JSON.parse(readFileSync(new URL("support/released-journal.json", import.meta.url)));
const TABLE = "public.released";
await service.sql(`
  create table released (id serial primary key, owner text, title text check (title <> ''), done boolean, big bigint, data jsonb)`);
await service.share("released", [
  { table: TABLE, where: { owner: { claim: "sub" } }, write: ["insert", "update", "delete"] },
]);

let runs = 0;

/** The app's own database with the released journal in it, and the server as that device last pulled it. */
async function released(t) {
  await service.sql(`
    truncate released restart identity;
    insert into released (owner, title, done, big, data) values
      ('ann', 'one', true, 9007199254740993, '{"a": [1]}'), ('ann', 'two', false, 2, '"text"'), ('ann', 'three', null, null, null)`);
  const database = new Sqlite(":memory:").exec(schema);
  const name = `tidemark ${JSON.stringify([service.url, "released", "ann"])}`;
  // The server would take a second run's transactions for repeats of the first's.
  const ofThisRun = (text) => text.replace('"clientId":"', `"clientId":"${runs}`);
  runs++;
  for (const [position, text] of entries) {
    database.prepare("insert into tidemark_journal values (?, ?, ?)").run(name, position, ofThisRun(text));
  }
  const { open } = await todos(t);
  return {
    journal: sqliteStorage(queryOn(database)),
    journalText: () => JSON.stringify(database.prepare("select text from tidemark_journal").all()),
    open: (storage) => open({ storage, collection: "released", keys: { [TABLE]: ["id"] } }),
  };
}

const titles = (rows) => rows.map(({ title }) => title).sort();

async function checkAndPush(store) {
  const { loaded, pending, failures } = store.status();
  assert.deepEqual([loaded, pending, failures.map(({ status }) => status)], [true, 3, ["rejected"]]);
  assert.deepEqual(titles(store.rows(TABLE)), ["answered", "no key yet", "one, edited"]);
  const one = { id: 1, owner: "ann", title: "one, edited", done: true, big: "9007199254740993", data: { a: [1] } };
  assert.deepEqual(store.get(TABLE, { id: 1 }), one);

  await store.sync();

  assert.equal(store.status().failures.length, 1);
  const stored = await service.sql("select * from released order by id");
  assert.deepEqual(titles(stored), ["answered", "no key yet", "one, edited"]);
  assert.deepEqual(
    store.rows(TABLE).toSorted((left, right) => left.id - right.id),
    stored,
  );
}

test("a released store opens with its rows and its queue", async (t) => {
  const { journal, open } = await released(t);
  await checkAndPush(await open(journal));
});

test("a released store moves into tables, offline, even if the move is interrupted", async (t) => {
  const { journal, journalText, open } = await released(t);
  const { driver } = newDisk();
  const crashing = async (name) => ({ ...(await journal(name)), append: () => Promise.reject(new Error("Crashed")) });
  await assert.rejects(open(sqliteStorage(driver, { from: crashing })), /Crashed/);

  await (await open(sqliteStorage(driver, { from: journal }))).close();
  const store = await open(sqliteStorage(driver, { from: journal }));

  assert.doesNotMatch(journalText(), /edited/);
  assert.deepEqual(titles(await store.query("select title from released")), ["answered", "no key yet", "one, edited"]);
  await checkAndPush(store);
  assert.deepEqual(await store.query("select typeof(big) type from released where id = 1"), [{ type: "integer" }]);
});

test("an older app that runs again after the move neither replaces the queue nor has its own hidden", async (t) => {
  const { journal, journalText, open } = await released(t);
  const storage = sqliteStorage(newDisk().driver, { from: journal });
  await (await open(storage)).close();
  const older = await open(journal);
  await older.insert(TABLE, { id: 50, owner: "ann", title: "left behind" });
  await older.close();

  const store = await open(storage);

  const { pending, failures } = store.status();
  assert.deepEqual([pending, failures.length, failures[1].mutations[0].values.title], [3, 2, "left behind"]);
  assert.doesNotMatch(journalText(), /left behind/);
});
