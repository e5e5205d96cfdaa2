import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { api, downloadsPath, open, sql, trackedTable, write } from "./harness.js";

test("an erasure removes a value from history and shows up in a verification", async (t) => {
  const table = await trackedTable();
  write("app", `insert into ${table} values (1, 'private'); update ${table} set note = null`);
  const { page, press, see, field, visit, settled } = await open(t, "verify");
  await press("Take a digest");
  const digest = await page.locator("pre").innerText();

  await visit(`row?table=${table}&key=${encodeURIComponent('{"id":1}')}`);
  await see("private");
  await press("Erase values…");
  await field("note").check();
  await press("Preview");
  await press("Erase for good");
  await press("Done");
  await see(/^erased$/);
  await settled();
  assert.doesNotMatch(await page.getByRole("main").innerText(), /private/);

  await visit("verify");
  await field("Digest").fill(` ${digest}\n`);
  await press("Verify the log");
  await see("The log is intact");
  await see(table);

  await field("Digest").fill(digest.slice(0, -1) + (digest.endsWith("0") ? "1" : "0"));
  await press("Verify the log");
  await see("The log does not match");
});

test("forgetting a person offers the key, dropped columns and related rows, and says what went and what is left", async (t) => {
  const people = await trackedTable("email text primary key, name text, phone text");
  const visits = await trackedTable(`id int primary key, email text references ${people}, address text`);
  write("ann-7", `insert into ${people} values ('ann@example.com', 'Ann', '555-0100')`);
  write("ann-7", `insert into ${visits} values (1, 'ann@example.com', 'Pier 4'); alter table ${people} drop phone`);
  const rowOf = (/** @type {string} */ email) =>
    `row?table=${people}&key=${encodeURIComponent(JSON.stringify({ email }))}`;
  const { page, press, field, see, follow, settled } = await open(t, rowOf("Ann@example.com "));
  await press("Erase values…");
  await field("name").check();
  await press("Preview");
  await see("No entry has this key");
  await press("Cancel");

  await follow("email ann@example.com");
  await follow("With related rows");
  await see("Pier 4");
  await press("Erase values…");
  for (const label of ["name", "phone dropped", "email", "address"]) await field(label).check();
  await press("Preview");
  await see("Your tables still hold these values");

  sql(`delete from ${visits}; delete from ${people}`);
  await page.getByLabel("The key").check();
  await field("Their name as actor").last().fill("ann-7");
  await press("Preview");
  await press("Erase for good");
  await see(/entries lost values/);
  assert.doesNotMatch(await page.getByRole("dialog").innerText(), /still hold/);
  await press("Done");
  await settled();
  const history = JSON.stringify(await api("GET", `changes?table=${people}&table=${visits}`));
  assert.doesNotMatch(history, /ann@|Ann|555-0100|Pier 4|ann-7/);
});

test("an erasure reaches what a row held before a migration rewrote its key", async (t) => {
  const table = await trackedTable();
  write("app", `insert into ${table} values (1, 'private'), (2, 'of another row')`);
  write("app", `alter table ${table} alter id type int using id + 1`);
  const history = async () => JSON.stringify(await api("GET", `changes?table=${table}`));
  const rowWith = (/** @type {number} */ id) => `row?table=${table}&key=${encodeURIComponent(`{"id":${id}}`)}`;
  const { page, press, field, visit } = await open(t, rowWith(2));
  const answer = () => page.getByRole("dialog").getByRole("alert").innerText();

  await press("Erase values…");
  await field("note").check();
  await press("Preview");
  await press("Erase for good");
  const [, version = ""] = /"keyBeforeVersion": (\d+)/.exec(await answer()) ?? assert.fail("No version is named");
  assert.match(await history(), /private/);
  await press("Cancel");

  await visit(rowWith(1));
  await press("Erase values…");
  await field("note").check();
  await field("Had this key before version").fill(version);
  await press("Preview");
  await press("Erase for good");

  assert.match(await answer(), /later key/);
  assert.doesNotMatch(await history(), /private/);
  assert.match(await history(), /of another row/);
});

test("an old value that JSON does not spell exactly is shown as it was stored", async (t) => {
  const table = await trackedTable();
  write("app", `alter table ${table} add scores int[]`);
  write("app", `insert into ${table} values (1, 'n', '[0:1]={4,5}'); update ${table} set scores = '{4,5}'`);
  const { page, see } = await open(t, `timeline?table=${table}`);
  await see("[0:1]={4,5}");

  await page.getByRole("button", { name: /Details of update/ }).click();

  await page.getByRole("cell", { name: "stored as [0:1]={4,5}" }).waitFor();
});

test("an export saves what the timeline's filters select", async (t) => {
  const { page, press, field } = await open(t, "timeline?table=shop.orders&actor=warehouse");
  await page.getByRole("main").getByRole("link", { name: "Export" }).click();
  const download = async () => {
    const earlier = readdirSync(downloadsPath);
    await press("Download");
    for (let tries = 0; tries < 400; tries++) {
      const file = readdirSync(downloadsPath).find(
        (name) => !earlier.includes(name) && !/\.(part|crdownload)$/.test(name),
      );
      const saved = file ? readFileSync(`${downloadsPath}/${file}`, "utf8") : "";
      if (saved) return saved.trim().split("\n");
      await setTimeout(50);
    }
    return assert.fail("No file was saved");
  };

  await field("Format").selectOption("ndjson");
  const entries = (await download()).map((line) => JSON.parse(line)).filter((line) => line.op);
  assert.deepEqual(
    entries.map((entry) => entry.after.tracking_code),
    ["PX-4471"],
  );

  await field("What").selectOption("rows");
  await field("As of").waitFor();
  await field("Format").selectOption("csv");
  assert.match((await download()).join("\n"), /customer_id[^]*shipped[^]*refunded/);
});

// G4
test("an export that breaks off saves no file", async (t) => {
  const { page, press, see } = await open(t, "export");
  const earlier = readdirSync(downloadsPath);
  await page.evaluate(() => {
    const cut = new TransformStream({ flush: (body) => body.error(new TypeError("network error")) });
    const real = fetch;
    window.fetch = async (...request) => new Response((await real(...request)).body?.pipeThrough(cut));
  });
  await press("Download");
  await see("no file was saved");
  assert.deepEqual(readdirSync(downloadsPath), earlier);
});
