import assert from "node:assert/strict";
import { test } from "node:test";
import { api, expectCount, open, sql, trackedTable, write } from "./harness.js";

test("answers who changed an order and what it said before, by keyboard", async (t) => {
  const { page, field, see, settled } = await open(t, "rows?table=shop.orders");
  await field("id").pressSequentially("1");
  await page.keyboard.press("Enter");
  const shipping = page.getByRole("article").filter({ hasText: "warehouse" });
  assert.match(await shipping.innerText(), /status paid → shipped/);
  assert.equal(await page.evaluate(() => document.activeElement?.textContent), "shop.orders · id 1");

  await page.getByRole("article").filter({ hasText: "payments" }).getByText("State then").press("Enter");
  await see(/^State at/);
  await settled();
  assert.match(await page.getByRole("region", { name: /^State at/ }).innerText(), /status\s+paid/);
});

test("a time typed in the reader's zone shows the table as it stood then", async (t) => {
  const table = await trackedTable();
  write("first", `insert into ${table} values (1, 'early')`);
  const { items } = await api("GET", `changes?table=${table}&op=insert`);
  write("second", `update ${table} set note = 'late'`);

  const { page, field, press, see } = await open(t, `rows?table=${table}&at=${items[0].committedAt}`);
  await see("early");
  await field("As of").fill("2020-01-01T05:30");
  await press("Apply");
  await page.waitForURL(({ href }) => decodeURIComponent(href).includes("at=2020-01-01T00:00:00"));
  await page.getByRole("link", { name: "Show the present" }).click();
  await see(/^late$/);
});

// G1
test("the live timeline shows each change once, across a pause and a broken stream", async (t) => {
  const table = await trackedTable();
  write("app", `insert into ${table} values (1, 'before opening')`);
  const { page, press, see } = await open(t, `timeline?table=${table}&op=insert`);
  write("app", `insert into ${table} values (2, 'while live')`);
  await see("while live");

  await press("Pause");
  write("app", `insert into ${table} values (3, 'while paused')`);
  await page.context().setOffline(true);
  await press("Resume");
  await see("Reconnecting");
  await page.context().setOffline(false);
  await see("while paused");
  assert.deepEqual(await page.locator(".subject > a").allInnerTexts(), ["id 3", "id 2", "id 1"]);
});

test("a transaction that spans pages stays whole and in order", async (t) => {
  const table = await trackedTable();
  write("bulk", `insert into ${table} select generate_series(1, 70)`);
  const { page, press, visit } = await open(t, `timeline?table=${table}&op=insert`);
  const keys = Array.from({ length: 70 }, (_, i) => `id ${i + 1}`);
  const links = page.locator(".subject > a");
  const { version } = await api("GET", `token?table=${table}`);
  for (const route of [
    `timeline?table=${table}&op=insert`,
    `transaction?version=${version}`,
    `net-changes?table=${table}&from=-PT1H`,
  ]) {
    await visit(route);
    await press("Show more");
    await expectCount(links, 70);
    assert.deepEqual((await links.allInnerTexts()).toSorted(), keys.toSorted(), route);
    if (route.startsWith("timeline"))
      assert.deepEqual(await page.getByRole("article").last().locator(links).allInnerTexts(), keys);
  }
});

test("the chart narrows the range by mouse and by keyboard", async (t) => {
  const { page, settled, visit, field } = await open(t, "timeline?table=shop.orders");
  const chart = page.getByRole("slider");
  const box = (await chart.boundingBox()) ?? assert.fail("No chart");
  await page.mouse.move(box.x + 1, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width - 1, box.y + 20);
  await page.mouse.up();
  await field("To").waitFor();
  await settled();
  assert.match(await page.getByRole("main").innerText(), /PX-4471/);

  await visit("timeline?table=shop.orders");
  await chart.press("Home");
  const [, promised] = /^(\d+) change/.exec((await chart.getAttribute("aria-valuetext")) ?? "") ?? [];
  await chart.press("Enter");
  await field("To").waitFor();
  await settled();
  assert.equal(await page.locator(".change").count(), Number(promised));
});

// G6
test("stored markup stays text, and numbers keep every digit", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const table = await trackedTable(`id bigint primary key, "<b>note</b>" text, doc jsonb`);
  write(markup, `insert into ${table} values (9007199254740993, '${markup}', '{"n": 9007199254740995, "p": 1.10}')`);
  const { page, follow, see, settled } = await open(t, `timeline?table=${table}&op=insert`);
  await see('{"n":9007199254740995,"p":1.10}');
  await follow("id 9007199254740993");
  await see('"n": 9007199254740995');
  await settled();
  assert.equal(await page.getByText(markup).count(), 3);
  assert.equal(await page.locator("main img, main b").count(), 0);
});

test("a difference at the end of a long value is visible, and a huge value opens on request", async (t) => {
  const table = await trackedTable();
  write(
    "app",
    `insert into ${table} values (1, repeat('x', 5000) || ' draft'); update ${table} set note = repeat('x', 5000) || ' final'`,
  );
  const { page, press, see } = await open(t, `timeline?table=${table}&op=update`);
  await see(/…x+ draft → …x+ final/);
  await press(`Details of update on ${table}`);
  assert.deepEqual(await page.locator("td :is(del, ins)").allInnerTexts(), ["draft", "final"]);
  await press("… 4,761 unchanged characters …");
  assert.equal(await page.locator("td:has(ins)").innerText(), `${"x".repeat(5000)} final`);
});

test("a revert is previewed and applied, and refused when a later change is in the way", async (t) => {
  const table = await trackedTable();
  const version = async () => (await api("GET", `token?table=${table}`)).version;
  write("app", `insert into ${table} values (1, 'right')`);
  const inserted = await version();
  write("app", `update ${table} set note = 'wrong'`);
  const updated = await version();

  const { page, press, see, visit } = await open(t, `transaction?version=${inserted}`);
  await press("Revert…");
  await page.getByRole("dialog").getByRole("link", { name: "id 1" }).waitFor();
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await page.keyboard.press("Escape");

  await visit(`transaction?version=${updated}`);
  await press("Revert…");
  await page.getByRole("dialog").getByText("wrong → right").waitFor();
  assert.equal(sql(`select note from ${table}`), "wrong");
  await press("Revert");
  await see("is reverted");
  assert.equal(sql(`select note from ${table}`), "right");
});

test("a change leads to its row after renames, though another table has taken the name", async (t) => {
  const table = await trackedTable();
  write("app", `insert into ${table} values (1, 'made before')`);
  const name = table.split(".").pop();
  sql(`alter table ${table} rename to ${name}_new; alter table ${table}_new rename id to number`);
  sql(`create table ${table} (id int primary key)`);
  await api("PUT", `tables/${table}`);

  const { page, follow, see } = await open(t, `timeline?table=${table}_new&op=insert`);
  await follow("id 1");
  await see(`${table}_new · number 1`);
  await see("made before");
  assert.doesNotMatch(page.url(), /namedAt/);
});
