import assert from "node:assert/strict";
import { test } from "node:test";
import { api, createTable, open, sql, trackedTable, uniqueName, write } from "./harness.js";

test("tracks a table without one column, then stops", async (t) => {
  const table = createTable("id int primary key, note text, card text");
  const { page, press, follow, see } = await open(t, "tables");
  await page.getByRole("row", { name: table }).getByRole("button").click();
  await page.getByLabel("card").uncheck();
  await press("Start tracking");
  await follow(table);
  await see("Left out");
  assert.deepEqual((await api("GET", `tables/${table}`)).options.excludeColumns, ["card"]);

  await press("Stop tracking…");
  await press("Stop tracking");
  await see("No longer tracking");
  assert.equal((await api("GET", `tables/${table}`)).tracked, false);
});

test("tracks a schema with quoted names, and finds a row in it", async (t) => {
  const schema = `"Sales & ${uniqueName()}"`;
  const table = `${schema}."a/b?#%"`;
  sql(`create schema ${schema}; create table ${table} (code text primary key); insert into ${table} values ('x&y=1')`);
  const { page, press, field, follow, see } = await open(t, "tables");
  await press("Track a schema…");
  await field("Schema").fill(schema);
  await press("Start tracking");
  await follow(table);
  await see("How this table is tracked");
  await page.getByRole("main").getByRole("link", { name: "Rows" }).click();
  await follow("History");
  await see("No recorded changes");
  await see(/^x&y=1$/);
});

test("creates a key, shows it once and revokes it", async (t) => {
  const name = uniqueName();
  const { page, press, field, see, visit } = await open(t, "keys");
  await press("New key…");
  await field("Name").fill(name);
  await field("Role").selectOption("some");
  await field("shop.orders").check();
  await press("Create key");
  const secret = await page.locator("dialog pre").innerText();
  await press("Done");

  const row = page.getByRole("row", { name });
  assert.match(await row.innerText(), /auditor\s+shop\.orders/);
  assert.equal((await page.content()).includes(secret), false);
  await row.getByRole("button").click();
  await press("Revoke");
  await row.waitFor({ state: "detached" });
  await visit("events");
  await see(name);
});

test("changes retention, after explaining a bad duration", async (t) => {
  const { page, press, field, see } = await open(t, "retention");
  await press("Change…");
  await field("Keep history for").fill("soon");
  await press("Save");
  assert.match(await page.getByRole("alert").innerText(), /soon.*ISO 8601/is);
  await field("Keep history for").fill("P7Y");
  await press("Save");
  await see("7 years");
  await press("Clean up now…");
  await see("Nothing has expired");
});

test("a shorter retention is previewed, has a day of grace, and yields to a hold", async (t) => {
  const table = await trackedTable();
  write("app", `insert into ${table} values (1, 'precious')`);
  const options = async () => (await api("GET", `tables/${table}`)).options;
  const { page, press, field, see, visit } = await open(t, `table?table=${table}`);
  await press("Options…");
  await field("Keep history for").fill("PT0.001S");
  await press("Save");
  await see("would be deleted for good");
  assert.equal((await options()).retention, undefined);
  await press("Save");
  await see("Cleanup keeps to");

  await visit("retention");
  await press("Clean up now…");
  await page.getByRole("dialog").getByRole("row", { name: table }).waitFor();
  await press("Cancel");

  await visit(`table?table=${table}`);
  await press("Options…");
  await page.getByLabel("On hold").check();
  await press("Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await press("Stop tracking…");
  await page.getByLabel("Also delete the history").check();
  await press("Stop tracking");
  assert.match(await page.getByRole("alert").innerText(), /hold/);
  assert.match(JSON.stringify(await api("GET", `changes?table=${table}`)), /precious/);
});

// G7
test("credentials are listed as left out, and options last through a stop and a resume", async (t) => {
  const table = createTable("id int primary key, note text, card text, password_hash text, api_key text");
  await api("PUT", `tables/${table}`, { excludeColumns: ["card"], retention: "P7Y" });
  const { page, press, see, visit, field } = await open(t, "tables");
  assert.match(await page.getByRole("row", { name: table }).innerText(), /card Left out\s+password_hash Secret/);

  await visit(`table?table=${table}`);
  await press("Stop tracking…");
  await press("Stop tracking");
  await see("No longer tracking");
  await visit("timeline");
  await field("Table").selectOption(table);
  await see("Tracking was stopped");

  await visit("tables");
  await page.getByRole("row", { name: table }).getByRole("button").click();
  await page.getByLabel("api_key").check();
  await press("Start tracking");
  await see(`Tracking ${table}.`);

  write("app", `insert into ${table} values (1, 'n', 'c', 'p', 'wanted')`);
  const { items } = await api("GET", `changes?table=${table}&op=insert`);
  assert.deepEqual(items[0].after, { id: 1, note: "n", api_key: "wanted" });
  assert.equal((await api("GET", `tables/${table}`)).effectiveRetention, "P7Y");
});

test("a broken rule shows its problem and can be mended, and Escape loses no text", async (t) => {
  const table = await trackedTable("id int primary key, owner text, team text");
  const name = uniqueName();
  await api("PUT", `collections/${name}`, { tables: [{ table, where: { owner: { claim: "sub" } } }] });
  sql(`alter table ${table} drop owner`);
  const { page, press, field, see, follow } = await open(t, "collections");
  await page.getByRole("row", { name }).getByText("Broken").waitFor();
  await follow(name);
  await see(`Users get nothing of ${table}`);

  await press("Edit rules…");
  const rules = field("Rules").last();
  const { tables } = JSON.parse(await rules.inputValue());
  await rules.fill(JSON.stringify({ tables: [{ ...tables[0], where: { team: { claim: "team" } } }] }));
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await press("Save");
  await see("team = claim team");
  assert.doesNotMatch(await page.getByRole("main").innerText(), /Users get nothing/);
});

test("revoking the key in use is announced, and explained afterwards", async (t) => {
  const name = uniqueName();
  const { key } = await api("POST", "keys", { name, role: "admin" });
  const { page, press, see } = await open(t, "keys", { key });
  await page.getByRole("row", { name }).getByRole("button").click();
  await see("You are signed in with this key");
  await press("Revoke");
  await see(`You revoked the key ${name}`);
});

// G7
test("previews a collection as one user, and keeps its rules when they are saved again", async (t) => {
  const table = await trackedTable("id int primary key, owner text, note text");
  write("app", `insert into ${table} values (1, 'u1', 'mine'), (2, 'u2', 'theirs')`);
  const name = uniqueName();
  const { page, press, field, see } = await open(t, "collections");
  await press("New collection…");
  await field("Name").fill(name);
  await field("Rules")
    .last()
    .fill(JSON.stringify({ tables: [{ table, where: { owner: { claim: "sub" } } }] }));
  await press("Save");
  await see("owner = claim sub");

  await field("User (sub claim)").fill("u1");
  await press("Apply");
  await see(/^mine$/);
  assert.doesNotMatch(await page.getByRole("main").innerText(), /theirs/);

  const saved = await api("GET", `collections/${name}`);
  await press("Edit rules…");
  await press("Save");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.deepEqual(await api("GET", `collections/${name}`), saved);
});
