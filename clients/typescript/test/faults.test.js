import { memoryStorage } from "@tidemark/client";
import Sqlite from "better-sqlite3";
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { promisify } from "node:util";
import { newDisk } from "./support/files.js";
import { service, todos } from "./support/todos.js";

/** A closed store with one pulled row and one queued write. */
async function withQueue(t) {
  const app = await todos(t);
  await app.sql("insert into $t (id, title) values (1, 'pulled')");
  const disk = newDisk();
  const open = (options) => app.open({ storage: disk.storage, ...options });
  const store = await open();
  await store.sync();
  await store.insert(app.table, { id: 2, owner: "ann", title: "queued" });
  await store.close();
  const titles = async (store) =>
    (await store.query(`select title from ${app.table.replace("public.", "")} order by id`)).map(({ title }) => title);
  return { ...app, disk, open, titles };
}

for (const inMemory of [undefined, []]) {
  test(`a full disk refuses a write and a page, and loses nothing (rows ${inMemory ? "only in SQLite" : "in memory"})`, async (t) => {
    const app = await withQueue(t);
    const store = await app.open({ inMemory });
    // SQLite's own limit fails a statement as a full disk does. 1 means the file's present size.
    const limit = (pages) =>
      (app.disk.before = (_, connection) => connection.run(`pragma max_page_count = ${pages}`, []));
    const full = { name: "StorageError", code: "full", message: /storage is full/ };
    const long = "x".repeat(200_000);

    limit(1);
    await assert.rejects(store.update(app.table, { id: 1 }, { title: long }), full);
    await app.sql("insert into $t (id, title) values (3, $1)", [long]);
    await assert.rejects(store.sync(), full);
    assert.equal(store.status().error.code, "full");
    assert.deepEqual(await app.titles(store), ["pulled", "queued"]);
    assert.equal((await app.stored()).length, 3);

    limit(1_000_000);
    await store.sync();
    assert.deepEqual(await app.titles(store), ["pulled", "queued", long]);
    if (!inMemory) assert.deepEqual(app.shown(store), await app.stored());
  });
}

for (const [name, damage] of Object.entries({
  "its header": (bytes) => bytes.fill(7, 0, 16),
  "its pages": (bytes) => bytes.fill(7, 4096),
  "its end": (bytes) => bytes.subarray(0, 8192),
  "a queued write": (bytes) => bytes.fill(7, bytes.indexOf('"mutations"'), bytes.indexOf('"mutations"') + 4),
})) {
  test(`a file with damage to ${name} is refused and left alone, until the app discards it`, async (t) => {
    const app = await withQueue(t);
    const damaged = damage(await readFile(app.disk.path()));
    await writeFile(app.disk.path(), damaged);

    const error = await app.open().catch((thrown) => thrown);

    assert.equal(error.code, "damaged");
    assert.deepEqual(await readFile(app.disk.path()), damaged);
    await error.discard();
    const fresh = await app.open();
    await fresh.sync();
    assert.deepEqual(await app.titles(fresh), ["pulled"]);
  });
}

test("a file of a newer format is refused, and keeps its queue", async (t) => {
  const app = await withQueue(t);
  const setFormat = (format) => new Sqlite(app.disk.path()).exec(`pragma user_version = ${format}`).close();
  setFormat(2);

  await assert.rejects(app.open(), { code: "newer", message: /Update the app/, discard: undefined });

  setFormat(1);
  assert.equal((await app.open()).status().pending, 1);
});

test("a journal that is damaged or newer is refused", async (t) => {
  const app = await todos(t);
  for (const [text, code] of [
    ['{"type":"wri', "damaged"],
    ['{"type":"from the future"}', "newer"],
  ]) {
    const storage = async (name) => {
      const journal = await memoryStorage()(name);
      await journal.append(0, [text]);
      return journal;
    };
    await assert.rejects(app.open({ storage }), { code });
  }
});

// G8
test("a process that is killed again and again loses and doubles no write", async (t) => {
  const app = await todos(t, "id serial primary key, owner text default 'ann', title text, count int");
  await app.sql("insert into $t (count) values (0)");
  const { directory, storage } = newDisk();
  const collection = app.table.replace("public.", "");
  const given = {
    directory,
    table: app.table,
    url: service.url,
    collection,
    user: "ann",
    token: await service.jwt("ann"),
  };
  const acknowledged = [];

  for (let killAt = 9; killAt < 150; killAt += 11) {
    const script = ["test/support/killed-device.js", JSON.stringify({ ...given, killAt })];
    const ended = await promisify(execFile)(process.execPath, script, { env: { TMPDIR: directory } }).catch(
      (error) => error,
    );
    assert.equal(ended.signal, "SIGKILL", ended.stderr);
    acknowledged.push(...ended.stdout.split("\n").filter(Boolean));
    if (acknowledged.length === 0) continue;
    const store = await app.open({ storage });
    const shown = await store.query(`select count(title) rows, sum(count) count from ${collection}`);
    assert.deepEqual(shown, [{ rows: acknowledged.length, count: acknowledged.length }]);
    await store.close();
  }
  await (await app.open({ storage })).sync();

  const [counter, ...rows] = await app.stored();
  assert.ok(acknowledged.length > 3);
  assert.deepEqual([counter.count, rows.map(({ title }) => title)], [acknowledged.length, acknowledged]);
});
