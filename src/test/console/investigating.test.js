import assert from "node:assert/strict";
import { test } from "node:test";
import { expectCount, open, sql, trackedTable, write } from "./harness.js";

test("conditions on columns are picked from lists, combine, last through other filters and can be removed", async (t) => {
  const table = await trackedTable("id int primary key, price numeric, paid boolean, due timestamptz, note text");
  write(
    "app",
    `insert into ${table} values (1, 150, true, '2027-01-02 04:00Z', 'a'), (2, 150, true, '2027-01-02 03:00Z', 'b'),
       (3, 150, false, '2027-01-03Z', 'c'), (4, 9, true, '2027-01-03Z', 'd'), (5, 150, true, '2027-01-03Z', null)`,
  );
  const { page, press, field, see, settled } = await open(t, `timeline?table=${table}`);
  const links = page.locator(".subject > a");
  /** @type {[column: string, test: string, value: string | undefined, phrase: string][]} */
  const conditions = [
    ["price", "gt", " 100 ", "price is more than 100"],
    ["paid", "equals", undefined, "paid is true"],
    ["due", "gte", "2027-01-02T09:30", "due is at least 2 Jan 2027"],
    ["note", "not null", undefined, "note is not null"],
  ];
  for (const [column, comparison, value, phrase] of conditions) {
    await press("Add condition…");
    await field("Column").selectOption(column);
    await field("Test").selectOption(comparison);
    if (value) await field("Value").fill(value);
    await press("Add");
    await see(phrase);
  }
  await field("Operation").selectOption("insert");
  await page.waitForURL(/op=insert/);
  await settled();
  assert.deepEqual(await links.allInnerTexts(), ["id 1"]);

  await press("Remove: paid is true");
  await expectCount(links, 2);
});

test("foreign keys lead from a change to its old and new parent, and from a row to those that refer to it", async (t) => {
  const orders = await trackedTable();
  const lines = await trackedTable(`id int primary key, order_id int references ${orders}, item text`);
  write("app", `insert into ${orders} values (1, 'first order'), (2, 'second order')`);
  write(
    "app",
    `insert into ${lines} values (10, 1, 'mug'), (20, 2, 'kettle'); update ${lines} set order_id = 2 where id = 10`,
  );
  const { page, press, follow, see, settled } = await open(t, `timeline?table=${lines}&op=update`);

  await press(`Details of update on ${lines}`);
  await see(`${orders} · id 2`);
  await follow(`${orders} · id 1`);
  await see("first order");
  await follow(lines);
  await see("order_id is 1");
  await settled();

  assert.deepEqual(await page.locator(".subject > a").allInnerTexts(), ["id 10", "id 10"]);
});

test("says what share of changes has no actor, and leads to the recipes", async (t) => {
  const table = await trackedTable();
  write("app", `insert into ${table} select generate_series(1, 3)`);
  sql(`insert into ${table} values (4)`);
  const { page, follow, see } = await open(t, `timeline?table=${table}`);
  await see("25% of the last 4 changes have no actor.");

  await follow("How to name them");
  await page.getByRole("row", { name: table }).waitFor();
  await page.locator("summary", { hasText: "Django" }).click();

  await page.locator("details[open] pre", { hasText: "tidemark.actor" }).first().waitFor();
});

// G4
test("months of history show what each table has kept, archived or lost", async (t) => {
  const { page, visit, see } = await open(t, "timeline?table=past.invoices&search=customer-3&to=-P120D");
  await page.locator(".change", { hasText: "customer-3" }).first().waitFor();
  await visit("timeline?table=past.coupons");
  await see("SPRING");
  await see("The table was dropped");

  for (const view of ["timeline", "transactions", "net-changes"]) {
    await visit(`${view}?from=-P60D`);
    await page.locator(".change, .data").first().waitFor();
    const gaps = String(await page.locator(".notice").textContent());
    for (const gap of ["sessions: History was purged", "imports: History was purged", "coupons: The table was dropped"])
      assert.ok(gaps.includes(`past.${gap}`), `${view} lacks ${gap}: ${gaps}`);
  }

  await visit("retention");
  assert.match(await page.getByRole("row", { name: "past.sessions" }).innerText(), /30 days/);
  assert.match(await page.getByRole("row", { name: "past.invoices" }).innerText(), /7 years[^]*100 days\s+\d+ entries/);
  assert.match(
    await page.getByRole("region", { name: "Archive" }).innerText(),
    /\d+ entries.* in \d+ files?\s+Reach\s+\d.* to \d/,
  );
});
