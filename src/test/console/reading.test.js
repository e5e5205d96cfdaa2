import assert from "node:assert/strict";
import { test } from "node:test";
import { api, expectCount, open, PHONE, trackedTable, write } from "./harness.js";

test("each change of a transaction goes to its own actor and context, live and after a reload", async (t) => {
  const table = await trackedTable();
  const { page, see, visit } = await open(t, `timeline?table=${table}&op=insert`);
  await see("Live");
  write(
    "alice",
    `insert into ${table} values (1, 'first');
     set local tidemark.actor = 'bob'; set local tidemark.context = '{"ticket": 9}';
     insert into ${table} values (2, 'second')`,
  );
  for (const step of [() => see("second"), () => page.reload()]) {
    await step();
    await expectCount(page.getByRole("article"), 2);
    const [newer, older] = await page.getByRole("article").allInnerTexts();
    assert.match(`${older} | ${newer}`, /^alice(?![^|]*ticket)[^|]*first[^|]*\| bob\s+ticket 9[^]*second/);
  }

  await visit(`transaction?version=${(await api("GET", `token?table=${table}`)).version}`);
  assert.match(await page.getByRole("main").innerText(), /alice[^]*first[^]*bob[^]*ticket[^]*second/);
});

test("spaces, kinds of value and paths in a document are told apart", async (t) => {
  const table = await trackedTable("id int primary key, note text, size jsonb, doc jsonb");
  write("app", `insert into ${table} values (1, 'mug', '"42"', '{"a": {"b": [1, 2], "c": "same"}}')`);
  write("app", `update ${table} set note = E'mug \\n', size = '42', doc = jsonb_set(doc, '{a,b,1}', '3')`);
  const { page, press } = await open(t, `timeline?table=${table}&op=update`);
  const gist = (await page.locator(".gist").innerText()).replace(/\s+/g, " ");
  assert.equal(gist, 'note mug → mug·↵ size "42" → 42 doc.a.b[1] 2 → 3');

  await press(`Details of update on ${table}`);
  assert.deepEqual(await page.locator("td ins").allInnerTexts(), ["·↵", "3", "3"]);
});

test("both sides of a long change are readable on a phone", async (t) => {
  const table = await trackedTable();
  write(
    "app",
    `insert into ${table} values (1, repeat('before ', 300)); update ${table} set note = repeat('after ', 300)`,
  );
  const { page, press } = await open(t, `timeline?table=${table}&op=update`, PHONE);
  await press(`Details of update on ${table}`);
  const [before, after] = await page
    .locator("td:has(del, ins)")
    .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().toJSON()));
  assert.ok(before.bottom <= after.top && before.width > 280 && after.right <= PHONE.viewport.width);
});

test("Back returns to the place in a long list", async (t) => {
  const table = await trackedTable();
  write("app", `insert into ${table} select generate_series(1, 70)`);
  const { page, press, see, settled } = await open(t, `rows?table=${table}`);
  await press("Show more");
  const link = page.getByRole("link", { name: "History", exact: true }).nth(65);
  await link.scrollIntoViewIfNeeded();
  const scrolled = await page.evaluate(() => scrollY);
  await link.click();
  await see("State now");

  await page.goBack();

  await link.waitFor();
  await settled();
  assert.equal(await page.evaluate(() => scrollY), scrolled);
});

test("a relative time holds through a change of filter, and times name their zone", async (t) => {
  const { page, field, visit, settled } = await open(t, "rows?table=shop.orders&at=-PT1S");
  await field("Table").selectOption("shop.products");
  await page.waitForURL(/shop\.products&at=-PT1S/);
  await settled();
  assert.match(await page.getByRole("main").innerText(), /As of · Asia\/(Kolkata|Calcutta)[^]*1 second ago/);

  await visit("timeline?from=-PT3H&to=-PT1S");
  await field("Table").selectOption("shop.orders");
  await page.waitForURL(/from=-PT3H&to=-PT1S&table=shop\.orders/);
  assert.match(await page.locator("header time").first().innerText(), /GMT\+5:30$/);
});

test("stepping through a list by keyboard loads nothing until Enter", async (t) => {
  const { page, field } = await open(t, "timeline");
  const entries = await page.evaluate(() => history.length);
  await field("Operation").press("ArrowDown");
  await field("Operation").press("ArrowDown");
  await field("Operation").press("Enter");
  await page.waitForURL(/op=update/);
  assert.equal(await page.evaluate(() => history.length), entries + 1);
});

test("finds a customer from part of an e-mail address, and offers an actor in another letter case", async (t) => {
  const { page, field, follow, see, visit } = await open(t, "timeline");
  await field("Search").fill("SCHOOL@example");
  await field("Search").press("Enter");
  await page.waitForURL(/search=/);
  await expectCount(page.locator(".change"), 1);
  await see("Sailing School");

  await visit("timeline?actor=Support");
  await follow("support");
  await see("ordered by mistake");
});
