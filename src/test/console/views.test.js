import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { demoRoutes } from "./demo.js";
import { adminKey, api, open, PHONE, trackedTable, write } from "./harness.js";

const routes = await demoRoutes();
const looks = {
  "in light mode on a desktop": {},
  "in dark mode on a phone": { ...PHONE, colorScheme: /** @type {const} */ ("dark") },
};

for (const [look, options] of Object.entries(looks)) {
  test(`every view loads, fits the screen and passes axe ${look}`, async (t) => {
    const { page, visit } = await open(t, "timeline", options);
    await page.evaluate(axe.source);
    const faults = [];
    for (const route of routes) {
      await visit(route);
      const { violations } = /** @type {axe.AxeResults} */ (
        await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")
      );
      const overflows = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
      faults.push(
        ...violations.map(({ id, nodes }) => `${route}: ${id} at ${nodes[0]?.html}`),
        ...(await page.getByRole("alert").allInnerTexts()).map((alert) => `${route}: ${alert}`),
        ...(overflows ? [`${route} scrolls sideways`] : []),
      );
    }
    assert.deepEqual(faults, []);
  });
}

test("a shared link survives a wrong key, signing in and a reload, and signing out forgets the key", async (t) => {
  const { page, field, press, see } = await open(t, "timeline?table=shop.orders&actor=warehouse", { key: null });
  await field("API key").fill("wrong");
  await press("Sign in");
  await page.getByRole("alert").waitFor();
  await field("API key").fill(` ${adminKey} `);
  await press("Sign in");
  await see("PX-4471");
  await page.reload();
  await see("PX-4471");
  assert.equal(await field("Actor").inputValue(), "warehouse");

  await press("Sign out");
  await field("API key").waitFor();
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length), 0);
});

// G7
test("a restricted auditor gets its tables and no controls, until its key is revoked", async (t) => {
  const { id, key } = await api("POST", "keys", { name: "orders only", role: "auditor", tables: ["shop.orders"] });
  const { page, visit, follow, see, field } = await open(t, "timeline", { key });
  const menu = await page.getByRole("navigation").getByRole("link").allInnerTexts();
  assert.deepEqual(menu, [
    "Timeline",
    "Rows",
    "Transactions",
    "Net changes",
    "Schema history",
    "Export",
    "Tables",
    "Actors",
  ]);

  for (const route of routes.filter((route) => /^(timeline|row\?|transactions|schema|table)/.test(route))) {
    await visit(route);
    const text = await page.getByRole("main").innerText();
    assert.match(text, /shop\.orders/, route);
    assert.doesNotMatch(text, /shop\.products|Erase|Options|Track a schema|Try again/, route);
  }
  await visit("keys");
  await see("Sign in with an admin key");

  await api("DELETE", `keys/${id}`);
  await follow("Tables");
  await field("API key").waitFor();
});

test("mistakes and outages are explained, with a way on", async (t) => {
  const { page, visit, see, press, follow } = await open(t, "nowhere");
  await see("There is no such view");
  await visit("timeline?table=missing");
  assert.match(await page.getByRole("alert").innerText(), /public\.missing[^/]*under Tables\./);
  await visit("timeline?actor=nobody");
  await see("No changes match");

  await page.context().setOffline(true);
  await follow("Tables");
  await see("Tidemark cannot be reached");
  await page.context().setOffline(false);
  await press("Try again");
  await see("shop.orders");
});

test("the phone's menu navigates, and a chosen theme lasts", async (t) => {
  const { page, press, follow, see } = await open(t, "keys", PHONE);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press("Menu");
  await press("Switch theme");
  await follow("Schema history");
  await see("add column tracking_code");
  assert.equal(await page.getByRole("navigation").isVisible(), false);
  await page.reload();
  assert.notEqual(await background(), light);
});

// G4
test("a purged, a dropped and a keyless table are named as gaps, and hide nothing of the others", async (t) => {
  const [purged, dropped, keyless, whole] = [
    await trackedTable(),
    await trackedTable(),
    await trackedTable("note text"),
    await trackedTable(),
  ];
  write("gaps", `insert into ${purged} values (1, 'old'); insert into ${whole} values (1, 'still here')`);
  const { version } = await api("GET", `token?table=${whole}`);
  write("gaps", `insert into ${keyless} values ('n'); drop table ${dropped}`);
  await api("DELETE", `tables/${purged}?purge=true`);
  const { page, see, visit } = await open(t, "timeline?from=-P7D");
  await page.locator(".bar.gap").first().waitFor();

  for (const route of ["timeline?from=-P7D&actor=gaps", `transaction?version=${version}`]) {
    await visit(route);
    await see("still here");
    assert.match(String(await page.locator(".notice").textContent()), new RegExp(`${purged}: History was purged`));
  }
  for (const route of ["net-changes?from=-P7D", "transactions?from=-P7D"]) {
    await visit(route);
    await see(/^This history has/);
    assert.match(String(await page.locator(".notice").textContent()), new RegExp(`${dropped}: The table was dropped`));
    await page.locator(".change, .data").first().waitFor();
  }
});
