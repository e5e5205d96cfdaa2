/* global store, openOn, table, sqlName */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "../example/server.js";
import { launchBrowser } from "./support/browser.js";
import { service, todos } from "./support/todos.js";

const { url } = await serve(service, "test/support/page.js");
const browser = await launchBrowser();
after(() => browser.close());

/** A browser profile of the test's own. Scripts in its tabs have `store`, `table` and `sqlName`. */
async function profile(t) {
  const app = await todos(t, "id bigint primary key, owner text default 'ann', title text, count int");
  await app.sql("insert into $t (id, title, count) values (9007199254740993, 'from the server', 0)");
  const context = await browser.newContext();
  t.after(() => context.close());
  const { table } = app;
  const collection = table.replace("public.", "");
  const options = {
    url: service.url,
    collection,
    user: "ann",
    token: await service.jwt("ann"),
    keys: { [table]: ["id"] },
  };
  async function tab(storage, more = {}) {
    const page = await context.newPage();
    await page.goto(url);
    await page.evaluate((names) => Object.assign(globalThis, names) && null, { table, sqlName: collection });
    const open = (next) =>
      page.evaluate((given) => openOn(...given).then(() => null), [next, { ...options, live: false, ...more }]);
    if (storage) await open(storage);
    return Object.assign(page, { open });
  }
  return { ...app, tab, context, options };
}

const rowsOf = (page) => page.evaluate(() => store.query(`select id, title from ${sqlName} order by id`));
const PULLED = { id: "9007199254740993", title: "from the server" };

test("tabs share a replica in IndexedDB, and it moves into SQLite with its queue", async (t) => {
  const app = await profile(t);
  const [old, other] = [await app.tab("indexedDb"), await app.tab("indexedDb")];
  await old.evaluate(() => store.sync());
  await old.evaluate(() => store.insert(table, { id: "1", owner: "ann", title: "queued" }));
  await other.waitForFunction(() => store.rows(table).length === 2);

  const updated = await app.tab("opfs");

  await old.waitForFunction(() => store.status().connection === "closed");
  await updated.evaluate(() => store.sync());
  assert.deepEqual(await rowsOf(updated), [{ id: 1, title: "queued" }, PULLED]);
  assert.equal((await app.stored()).length, 2);
});

// G8
test("three tabs write at once, one is closed in the middle, and each saved write counts once", async (t) => {
  const app = await profile(t);
  const tabs = await Promise.all([0, 1, 2].map(() => app.tab("opfs", { inMemory: [] })));
  await tabs[0].evaluate(() => store.sync());
  const write = (page, [first, last]) =>
    page.evaluate(
      async ([first, last]) => {
        for (let id = first; id <= last; id++) {
          await store.transact((writer) => {
            writer.insert(table, { id, owner: "ann" });
            writer.add(table, { id: "9007199254740993" }, { count: 1 });
          });
        }
      },
      [first, last],
    );

  const endless = write(tabs[0], [1000, Infinity]).catch(() => undefined);
  await Promise.all([write(tabs[1], [1, 5]), write(tabs[2], [6, 10])]);
  await Promise.all([tabs[0].close(), endless, write(tabs[1], [11, 15])]);
  const totals = () => store.query(`select count(*) - 1 as rows, sum(count) as count from ${sqlName}`);
  const [before] = await tabs[2].evaluate(totals);
  await tabs[2].evaluate(() => store.sync());

  assert.ok(before.rows > 15 && before.count === before.rows, JSON.stringify(before));
  assert.deepEqual(await tabs[1].evaluate(totals), [before]);
  assert.deepEqual(await app.sql("select count(*)::int - 1 as rows, sum(count)::int as count from $t"), [before]);
});

test("a write past the browser's quota is refused, and the queue stays", async (t) => {
  const app = await profile(t);
  const page = await app.tab();
  const devTools = await app.context.newCDPSession(page);
  await devTools.send("Storage.overrideQuotaForOrigin", { origin: new URL(url).origin, quotaSize: 3_000_000 });
  await page.open("opfs");
  await page.evaluate(() => store.sync());
  await page.evaluate(() => store.insert(table, { id: "1", owner: "ann", title: "queued" }));

  const tooMuch = () => store.insert(table, { id: "2", title: "x".repeat(8_000_000) }).then(() => "saved", String);

  assert.match(await page.evaluate(tooMuch), /StorageError: .*full/);
  assert.deepEqual(await rowsOf(page), [{ id: 1, title: "queued" }, PULLED]);
  await page.evaluate(() => store.sync());
  assert.equal((await app.stored()).length, 2);
});

test("signing out leaves no value in the browser's files", async (t) => {
  const app = await profile(t);
  const page = await app.tab("opfs");
  const filesHold = () =>
    page.evaluate(async () => {
      const read = async (entry) =>
        entry.kind === "file" ? (await entry.getFile()).text() : (await Array.fromAsync(entry.values(), read)).join();
      return (await read(await navigator.storage.getDirectory())).includes("from the server");
    });
  await page.evaluate(() => store.sync().then(() => store.close()));
  assert.equal(await filesHold(), true);

  await page.open("opfs");
  await page.evaluate(() => store.erase());

  assert.equal(await filesHold(), false);
  await assert.rejects(page.open("noWorker"), /worker failed: its script did not load/);
});
